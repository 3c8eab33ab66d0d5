// The values that a case prescribes on some boundaries, as a vector.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <weald/context.hpp>
#include <weald/formula.hpp>

namespace weald {

class BoundaryValues {
public:
  BoundaryValues(const Context& context, int components)
      : context_(context),
        components_(components),
        boundaries_(context.mesh().boundary_names().size()),
        priorities_(boundaries_.size(), -1) {}

  /// One formula for each component, or none for zero. Where boundaries meet, the highest priority
  /// owns the nodes, and among equals the boundary that comes first.
  void prescribe(std::size_t boundary, std::vector<Formula> formulas, int priority = 0) {
    const std::size_t count = boundaries_.size();
    priorities_[boundary] = static_cast<std::int32_t>(priority * count + count - 1 - boundary);
    for (const Formula& formula : formulas) {
      is_zero_ = is_zero_ && formula.is_zero();
      uses_time_ = uses_time_ || formula.expression().uses_time();
    }
    boundaries_[boundary].formulas = std::move(formulas);
  }

  /// For HelmholtzForm::fixed.
  std::vector<std::uint8_t> fixed() const {
    std::vector<std::uint8_t> fixed(priorities_.size());
    for (std::size_t b = 0; b < fixed.size(); ++b) fixed[b] = priorities_[b] >= 0 ? 1 : 0;
    return fixed;
  }

  bool uses_time() const { return uses_time_; }

  /// As they were prescribed, whoever owns the boundary's rim.
  std::vector<Formula>& formulas(std::size_t boundary) { return boundaries_[boundary].formulas; }

  /// Collective.
  void rebuild() {
    if (is_zero_) return;
    for (Boundary& boundary : boundaries_) boundary.nodes.clear();
    for (const BoundaryNode& node : context_.space().boundary_nodes(priorities_)) {
      boundaries_[node.boundary].nodes.push_back(node);
    }
    values_ = context_.space().vector(components_);
    time_.reset();
  }

  /// Collective. Zero but at the prescribed nodes, or null if it is zero there too.
  const Vector* at(double time) {
    if (is_zero_) return nullptr;
    if (time_ && (*time_ == time || !uses_time_)) return &values_;
    values_.set_zero();
    context_.world().together([&] {
      for (Boundary& boundary : boundaries_) evaluate(boundary, time);
    });
    values_.sum_shared();
    time_ = time;
    return &values_;
  }

private:
  struct Boundary {
    std::vector<Formula> formulas;
    std::vector<BoundaryNode> nodes;
  };

  void evaluate(Boundary& boundary, double time) {
    const auto values = values_.write();
    buffer_.resize(boundary.nodes.size());
    int component = 0;
    for (Formula& formula : boundary.formulas) {
      formula.evaluate(boundary.nodes, time, buffer_.data());
      double* column = values.component(component++);
      for (std::size_t i = 0; i < buffer_.size(); ++i) column[boundary.nodes[i].node] = buffer_[i];
    }
  }

  Context context_;
  int components_;
  std::vector<Boundary> boundaries_;
  std::vector<std::int32_t> priorities_;
  bool is_zero_ = true;
  bool uses_time_ = false;
  Vector values_;
  std::optional<double> time_;
  std::vector<double> buffer_;
};

}  // namespace weald

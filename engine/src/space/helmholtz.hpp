// The matrix-free Helmholtz operator. <weald/abi/operator.h> has the contracts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include <weald/abi/operator.h>

#include "space/helmholtz_elements.hpp"
#include "space/helmholtz_form.hpp"
#include "space/sliding_nodes.hpp"
#include "space/vector.hpp"

namespace weald::engine {

/// Copies share all but the precision and the shift. Calls that compute are collective.
class Helmholtz {
public:
  Helmholtz(Space::Pointer space, const weald_helmholtz& form);

  /// The same form at this or a lower degree.
  Helmholtz coarsened(int degree, Precision precision) const;

  const Space& space() const { return *level_->space; }
  Precision precision() const { return precision_; }
  int components() const { return level_->form->components; }
  const HelmholtzForm& form() const { return *level_->form; }
  double shift() const { return shift_; }
  void set_shift(double shift) { shift_ = shift; }
  bool is_singular() const;
  /// The nodes whose values are prescribed, sorted.
  const std::vector<std::int32_t>& fixed_nodes() const { return level_->fixed_nodes; }

  Vector vector() const { return {level_->space, precision_, components()}; }
  void expect_operand(const Vector& vector) const {
    vector.expect(space(), precision_, components());
  }

  void apply(const Vector& input, Vector& output, const weald_range_hooks* hooks = nullptr) const;
  void diagonal(Vector& result) const;
  /// Zeroes the prescribed nodes, and the normal part of the sliding ones.
  void constrain(Vector& vector) const;

  /// Set up on first use: a coarse level that is only assembled needs no single precision.
  template <class T>
  HelmholtzElements<T>& elements() const {
    auto& elements = std::get<std::optional<HelmholtzElements<T>>>(level_->elements);
    if (!elements) elements.emplace(space(), *level_->form);
    return *elements;
  }

private:
  struct Level {
    Level(Space::Pointer space, std::shared_ptr<const HelmholtzForm> form);

    Space::Pointer space;
    std::shared_ptr<const HelmholtzForm> form;
    std::vector<std::int32_t> fixed_nodes;
    std::vector<std::int32_t> fixed_before;  // how many precede each block of the schedule
    std::optional<SlidingNodes> sliding;     // on every rank, or on none
    std::tuple<std::optional<HelmholtzElements<double>>, std::optional<HelmholtzElements<float>>>
        elements;
  };

  template <class T>
  void apply(const Vector& input, Vector& output, const weald_range_hooks& hooks) const;
  template <class T>
  void apply_sliding(const Vector& input, Vector& output, const weald_range_hooks& hooks) const;
  void set_fixed(Vector& vector, double value) const;

  std::shared_ptr<Level> level_;
  Precision precision_ = Precision::full;
  double shift_;
};

}  // namespace weald::engine

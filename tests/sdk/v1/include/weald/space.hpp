// The continuous spectral element space: between vectors and elements.
// Element values are laid out [component][node], with hanging nodes resolved.
#pragma once

#include <cstdint>
#include <vector>

#include <weald/detail/host.hpp>
#include <weald/vector.hpp>

namespace weald {

using BoundaryNode = weald_boundary_node;

class Space {
public:
  explicit Space(weald_run* run) : run_(run) {}

  /// Zeros, for use until the next rebuild().
  Vector vector(int components = 1) const {
    weald_vector* handle = nullptr;
    detail::check(table().create_vector(run_, components, &handle));
    return Vector::adopt(handle);
  }

  void gather(const Vector& vector, int element, double* values) const {
    detail::check(table().gather(vector.handle(), element, values));
  }

  /// Adds to this rank's nodes only: begin with zeros, and end with Vector::sum_shared().
  void scatter_add(Vector& vector, int element, const double* values) const {
    detail::check(table().scatter_add(vector.handle(), element, values));
  }

  /// Collective. Interpolates what `source(element, values)` writes for each element.
  template <class Source>
  void assign(Vector& vector, Source source) const {
    detail::check(
        table().assign(vector.handle(), detail::call_back<Source, std::int32_t, double*>, &source));
  }

  /// Collective. The nodes of the boundaries whose priority is not negative, each listed by one
  /// rank. Where boundaries meet, a node belongs to the one with the highest priority.
  std::vector<BoundaryNode> boundary_nodes(const std::vector<std::int32_t>& priorities) const {
    std::vector<BoundaryNode> found;
    auto keep = [&](const BoundaryNode* nodes, std::size_t count) {
      found.insert(found.end(), nodes, nodes + count);
    };
    detail::check(table().boundary_nodes(
        run_, priorities.data(),
        detail::call_back<decltype(keep), const BoundaryNode*, std::size_t>, &keep));
    return found;
  }

  weald_run* handle() const { return run_; }

private:
  static const weald_space_api& table() { return *detail::api().space; }

  weald_run* run_;
};

}  // namespace weald

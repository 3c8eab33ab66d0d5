// This rank's elements. abi/mesh.h gives the numbering of nodes and faces.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/detail/host.hpp>
#include <weald/sampler.hpp>
#include <weald/span.hpp>

namespace weald {

using BoundaryFace = weald_boundary_face;
using Leaf = weald_leaf;

/// Where a point lies in the mesh.
struct Location {
  int element;  ///< negative unless it is on this rank
  Point place;  ///< in the element's own coordinates

  bool is_here() const { return element >= 0; }
  bool is_outside() const { return element == WEALD_OUTSIDE_THE_MESH; }
};

class Mesh {
public:
  explicit Mesh(weald_run* run) : run_(run) {}

  // Known from the start.

  int dimension() const { return table().dimension(run_); }
  int degree() const { return table().degree(run_); }
  int nodes_per_element() const { return power(degree() + 1, dimension()); }

  std::vector<std::string> boundary_names() const {
    std::vector<std::string> names(table().boundary_count(run_));
    for (std::size_t b = 0; b < names.size(); ++b) {
      names[b] = table().boundary_name(run_, static_cast<int>(b));
    }
    return names;
  }

  // Known from the first rebuild().

  int element_count() const { return table().element_count(run_); }
  std::int64_t first_element() const { return table().first_element(run_); }
  std::int64_t global_element_count() const { return table().global_element_count(run_); }
  int level(int element) const { return table().level(run_, element); }
  Leaf leaf(int element) const {
    Leaf leaf{};
    table().leaf(run_, element, &leaf);
    return leaf;
  }
  bool is_affine(int element) const { return table().is_affine(run_, element) != 0; }
  /// Is the neighbour across this face coarser?
  bool is_hanging(int element, int face) const {
    return (table().hanging_faces(run_, element) >> face & 1) != 0;
  }

  /// Writes [direction][node].
  void coordinates(int element, double* coordinates) const {
    detail::check(table().coordinates(run_, element, coordinates));
  }

  /// Moves a sampler to an element.
  void place(Sampler& sampler, int element) const {
    coordinates(element, sampler.node_coordinates());
    sampler.update(is_affine(element));
  }

  Span<const BoundaryFace> boundary_faces() const {
    std::size_t count = 0;
    const BoundaryFace* faces = table().boundary_faces(run_, &count);
    return {faces, count};
  }

  /// Collective, with the same points on every rank. At most one rank finds each.
  std::vector<Location> locate(const std::vector<Point>& points) const {
    if (points.empty()) return {};
    std::vector<std::int32_t> elements(points.size());
    std::vector<Point> places(points.size());
    detail::check(
        table().locate(run_, points.size(), points[0].data(), elements.data(), places[0].data()));
    std::vector<Location> locations(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) locations[i] = {elements[i], places[i]};
    return locations;
  }

private:
  static const weald_mesh_api& table() { return *detail::api().mesh; }

  weald_run* run_;
};

}  // namespace weald

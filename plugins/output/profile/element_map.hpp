// One element's map from its own coordinates to space, at any place.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <weald/interpolant.hpp>
#include <weald/mesh.hpp>

#include "box.hpp"

namespace profile {

class ElementMap {
public:
  struct Local {
    Point offset;                   ///< from origin(), which keeps a small element's digits
    std::array<Point, 3> tangents;  ///< along each of the element's directions
  };

  explicit ElementMap(const weald::Mesh& mesh)
      : mesh_(mesh),
        dimension_(mesh.dimension()),
        degree_(mesh.degree()),
        nodes_(mesh.nodes_per_element()),
        offsets_(std::size_t{3} * nodes_),
        interpolant_(dimension_, degree_) {}

  void move_to(int element) {
    mesh_.coordinates(element, offsets_.data());
    is_affine_ = mesh_.is_affine(element);
    for (int i = 0; i < dimension_; ++i) {
      origin_[i] = offsets_[i * nodes_];
      for (int node = 0; node < nodes_; ++node) offsets_[i * nodes_ + node] -= origin_[i];
      for (int d = 0; d < dimension_; ++d) varies_[i][d] = find_variation(i, d);
    }
  }

  int dimension() const { return dimension_; }
  int degree() const { return degree_; }
  /// Does an axis of space change along a direction of the element, by more than round-off?
  bool varies(int axis, int direction) const { return varies_[axis][direction]; }
  bool is_affine() const { return is_affine_; }
  const Point& origin() const { return origin_; }

  /// Calls `visit(position)` for the nodes of a face, or for all of them if `face` is negative.
  template <class Visit>
  void for_nodes(int face, const Visit& visit) const {
    const int stride = face < 0 ? 1 : weald::power(degree_ + 1, face / 2);
    for (int node = 0; node < nodes_; ++node) {
      if (face >= 0 && node / stride % (degree_ + 1) != face % 2 * degree_) continue;
      Point position = origin_;
      for (int i = 0; i < dimension_; ++i) position[i] += offsets_[i * nodes_ + node];
      visit(position);
    }
  }

  Box box_of_nodes(int face = -1) const {
    Box box;
    for_nodes(face, [&](const Point& position) { box.include(position); });
    return box;
  }

  /// With a margin for what bulges between the nodes.
  Box bounds(int face = -1) const { return box_of_nodes(face).widened(is_affine_ ? 1e-10 : 0.2); }

  Local at(const Point& place) {
    Local local{};
    if (!is_affine_) interpolant_.move_to(place);
    for (int i = 0; i < dimension_; ++i) {
      const double* nodal = &offsets_[i * nodes_];
      if (is_affine_) {
        for (int d = 0, stride = degree_; d < dimension_; ++d, stride *= degree_ + 1) {
          local.tangents[d][i] = nodal[stride] / 2;
          local.offset[i] += (place[d] + 1) * local.tangents[d][i];
        }
      } else {
        const auto [value, slopes] = interpolant_.linearise(nodal);
        local.offset[i] = value;
        for (int d = 0; d < dimension_; ++d) local.tangents[d][i] = slopes[d];
      }
    }
    return local;
  }

  Point position(const Point& place) {
    Point position = at(place).offset;
    for (int i = 0; i < dimension_; ++i) position[i] += origin_[i];
    return position;
  }

private:
  bool find_variation(int axis, int direction) const {
    const double* nodal = &offsets_[axis * nodes_];
    const double noise = 1e-13 * (std::abs(origin_[axis]) + std::abs(nodal[nodes_ - 1]));
    const int stride = weald::power(degree_ + 1, direction);
    for (int slab = 0; slab < nodes_; slab += stride * (degree_ + 1)) {
      for (int node = slab; node < slab + stride * degree_; ++node) {
        if (std::abs(nodal[node + stride] - nodal[node]) > noise) return true;
      }
    }
    return false;
  }

  weald::Mesh mesh_;
  int dimension_, degree_, nodes_;
  bool is_affine_ = false;
  std::array<std::array<bool, 3>, 3> varies_{};
  Point origin_{};
  std::vector<double> offsets_;  // [direction][node]
  weald::Interpolant interpolant_;
};

}  // namespace profile

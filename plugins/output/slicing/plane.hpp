// The plane of a slice.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <weald/point.hpp>

#include "picture.hpp"

namespace slicing {

using weald::dot;
using weald::Point;
inline Point unit(const Point& a) {
  const double length = std::hypot(a[0], a[1], a[2]);
  return {a[0] / length, a[1] / length, a[2] / length};
}

/// The points p with normal . p = offset.
struct Plane {
  Point normal;
  std::array<Point, 2> axes{};
  double offset = 0;

  /// The axes are those two of x, y and z that lie closest to the plane, turned into it.
  explicit Plane(const Point& direction) : normal(unit(direction)) {
    const auto is_smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
    const auto steepest =
        std::max_element(normal.begin(), normal.end(), is_smaller) - normal.begin();
    axes[0][steepest == 0 ? 1 : 0] = 1;
    axes[1][steepest == 2 ? 1 : 2] = 1;
    axes[0] = across(axes[0], normal);
    axes[1] = across(across(axes[1], normal), axes[0]);
  }

  /// Moves it to `wanted`, in a mesh that spans from `low` to `high` along the normal. Returns
  /// whether that is within the mesh.
  bool place(double wanted, double low, double high) {
    // A plane along faces would cut the elements on both sides or on neither, as round-off has it.
    const double hair = 1e-9 * (high - low) + 1e-13 * std::max(-low, high);
    offset = std::clamp(wanted + hair, low + hair, high - hair);
    return wanted >= low - hair && wanted <= high + hair;
  }

  double height(const Point& point) const { return dot(normal, point) - offset; }
  Spot spot(const Point& point) const { return {dot(axes[0], point), dot(axes[1], point)}; }

  Point point(const Spot& spot) const {
    Point point{};
    for (int d = 0; d < 3; ++d) {
      point[d] = offset * normal[d] + spot[0] * axes[0][d] + spot[1] * axes[1][d];
    }
    return point;
  }

private:
  static Point across(Point vector, const Point& direction) {
    const double along = dot(vector, direction);
    for (int d = 0; d < 3; ++d) vector[d] -= along * direction[d];
    return unit(vector);
  }
};

}  // namespace slicing

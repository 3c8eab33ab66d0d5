// A position, or a direction, in two or three dimensions.
#pragma once

#include <array>
#include <cmath>
#include <string>

#include <weald/error.hpp>

namespace weald {

/// The last coordinate is zero in two dimensions.
using Point = std::array<double, 3>;

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double distance(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// "(x, y)" or "(x, y, z)", for a message.
[[gnu::cold]] inline std::string text_of(const Point& position, int dimension) {
  return concat('(', position[0], ", ", position[1],
                dimension == 3 ? concat(", ", position[2]) : "", ')');
}

}  // namespace weald

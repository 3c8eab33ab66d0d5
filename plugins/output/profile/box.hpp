// Boxes along the axes, around nodes or around parts of an element.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <weald/point.hpp>
#include <weald/world.hpp>

namespace profile {

using weald::Point;
/// Some of the axes of space, or of an element.
using Axes = std::vector<int>;

struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Point low{far, far, far};
  Point high{-far, -far, -far};

  void include(const Point& point) {
    for (int i = 0; i < 3; ++i) {
      low[i] = std::min(low[i], point[i]);
      high[i] = std::max(high[i], point[i]);
    }
  }

  double side(int i) const { return high[i] - low[i]; }

  /// By a share of each side.
  Box widened(double share) const {
    Box box = *this;
    for (int i = 0; i < 3; ++i) {
      box.low[i] -= share * side(i);
      box.high[i] += share * side(i);
    }
    return box;
  }

  double squared_distance(const Point& point, const Axes& axes) const {
    double sum = 0;
    for (const int i : axes) {
      const double gap = std::max({low[i] - point[i], point[i] - high[i], 0.0});
      sum += gap * gap;
    }
    return sum;
  }
};

/// Collective. The box around those of all ranks.
inline Box joined(Box box, const weald::World& world) {
  for (int i = 0; i < 3; ++i) {
    box.low[i] = world.min(box.low[i]);
    box.high[i] = world.max(box.high[i]);
  }
  return box;
}

}  // namespace profile

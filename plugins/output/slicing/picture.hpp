// The grid of pixels in the plane of a slice.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace slicing {

/// A position in the plane: to the right, and up.
using Spot = std::array<double, 2>;

struct Rectangle {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Spot low{far, far};
  Spot high{-far, -far};

  void include(const Spot& spot) {
    for (int d = 0; d < 2; ++d) {
      low[d] = std::min(low[d], spot[d]);
      high[d] = std::max(high[d], spot[d]);
    }
  }

  double side(int d) const { return high[d] - low[d]; }
  double longer_side() const { return std::max(side(0), side(1)); }
};

/// Nearly square pixels that cover a rectangle exactly. They are numbered by rows, from below.
struct Picture {
  Rectangle bounds;
  std::array<int, 2> size{};

  Picture() = default;
  Picture(const Rectangle& rectangle, int pixels) : bounds(rectangle) {
    for (int d = 0; d < 2; ++d) {
      const double share = bounds.side(d) / bounds.longer_side();
      size[d] = std::max(1, static_cast<int>(std::lround(pixels * share)));
    }
  }

  double pitch(int d) const { return bounds.side(d) / size[d]; }
  double centre(int d, int index) const { return bounds.low[d] + (index + 0.5) * pitch(d); }

  /// The column (d = 0) or row (d = 1) that is nearest to a coordinate.
  int index(int d, double coordinate) const {
    return static_cast<int>(
        std::clamp((coordinate - bounds.low[d]) / pitch(d), 0.0, size[d] - 1.0));
  }
};

}  // namespace slicing

// The pixels whose centres lie in some elements.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <weald/inverse_map.hpp>

#include "outline.hpp"
#include "plane.hpp"

namespace slicing {

/// Pixels with consecutive numbers.
struct Stretch {
  std::uint32_t first;
  std::uint32_t count;
};

/// Valid until the mesh changes. Sends no messages.
class Raster {
public:
  Raster(const Elements& mesh, const Plane& plane, const Picture& picture,
         const std::vector<Outline>& outlines);

  const std::vector<Stretch>& stretches() const { return stretches_; }

  /// In the order of the stretches. A field of several components gives its magnitude.
  /// `read` writes the components at a place, and visits the elements in order.
  std::vector<double> evaluate(
      int components,
      const std::function<void(int element, const Point& place, double* values)>& read) const;

private:
  struct Pixel {
    std::uint32_t number;
    std::uint32_t slot;  // in the values
    int element;
    Point place;
  };

  void find_pixels(const Plane& plane, const Picture& picture, const Outline& outline,
                   weald::InverseMap& map);
  void join_into_stretches();

  std::vector<Pixel> pixels_;  // sorted by element
  std::vector<Stretch> stretches_;
  std::uint32_t slots_ = 0;
};

}  // namespace slicing

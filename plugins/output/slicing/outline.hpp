// Where the plane cuts the faces of the elements.
#pragma once

#include <array>
#include <vector>

#include "elements.hpp"
#include "plane.hpp"

namespace slicing {

using Segment = std::array<Spot, 2>;

/// The part of one element that lies in the plane.
struct Outline {
  int element;
  std::vector<Segment> segments;
  Rectangle bounds;
};

/// In forest order. In 2D, these are the edges of all elements.
std::vector<Outline> trace_outlines(const Elements& mesh, const Plane& plane);

Rectangle bounds_of(const std::vector<Outline>& outlines);

/// The least and the greatest height of the nodes above the plane.
std::array<double, 2> height_range(const Elements& mesh, const Plane& plane);

}  // namespace slicing

// The velocity's gradient at a point.
#pragma once

#include <array>

#include <weald/point.hpp>

namespace navier_stokes {

using weald::dot;
using weald::Point;

/// Entry [i][j] is the derivative of u_i by x_j. In 2D the last row and column are zero.
using Gradient = std::array<Point, 3>;

}  // namespace navier_stokes

// VTK's curves, quadrilaterals and hexahedra of any degree, as numbered in files of version 2.2.
#pragma once

#include <cstdint>
#include <vector>

namespace paraview {

struct LagrangeCell {
  LagrangeCell(int dimension, int degree);

  std::uint8_t type = 0;
  /// VTK's points in turn, each by its number when the first direction runs fastest.
  std::vector<int> points;
};

}  // namespace paraview

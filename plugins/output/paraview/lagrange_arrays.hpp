// The arrays of a grid whose cells are all Lagrange cells of one kind. They share no points, so
// that hanging faces and fields that jump need no special care.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "../../basics/interleave.hpp"
#include "grid_file.hpp"
#include "lagrange_cell.hpp"

namespace paraview {

/// Writes [component][point] of one cell, at its equally spaced points.
using Resample = std::function<void(int cell, double* values)>;

/// `first()` is the global number of cell 0. `oriented(cell, point)` may stand another point in.
template <class First, class Oriented>
std::vector<Array> cell_arrays(const LagrangeCell& shape, First first, Oriented oriented) {
  const auto points = static_cast<int>(shape.points.size());
  const auto connect = [=](int cell, std::int64_t* ids) {
    for (const int point : shape.points) *ids++ = (first() + cell) * points + oriented(cell, point);
  };
  const auto end = [=](int cell, std::int64_t* offset) { *offset = (first() + cell + 1) * points; };
  const auto type = [type = shape.type](int /*cell*/, std::uint8_t* code) { *code = type; };
  return {Array::of<std::int64_t>(Section::cells, "connectivity", points, 1, connect),
          Array::of<std::int64_t>(Section::cells, "offsets", 1, 1, end),
          Array::of<std::uint8_t>(Section::cells, "types", 1, 1, type)};
}

/// The coordinates or a field. ParaView takes only three components for a vector, so two get a
/// zero.
inline Array point_array(Section section, const std::string& name, int points, int components,
                         const Resample& resample) {
  const int width = components == 2 ? 3 : components;
  const auto fill = [=](int cell, double* tuples) {
    std::vector<double> values(static_cast<std::size_t>(width) * points);
    resample(cell, values.data());
    basics::interleave(values.data(), width, points, tuples);
  };
  return Array::of<double>(section, name, points, width, fill);
}

}  // namespace paraview

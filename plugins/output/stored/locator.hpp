// Stored fields at any points. Only the blocks near the points are read.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <weald/inverse_map.hpp>

#include "field_file.hpp"

namespace stored {

class Locator {
public:
  /// A point outside an element by up to `slack` of its size takes the value at its boundary.
  Locator(FieldFile& file, double slack);

  /// It is quickest for points that lie close together. A 2D file ignores their z. A point that
  /// several elements share takes the first in forest order.
  void move_to(weald::Span<const weald::Point> points);
  bool is_inside(std::size_t point) const { return spots_[point].distance < Box::far; }

  /// Gives NaN for a point outside.
  void read(Component component, bool is_nearest, double* values);

private:
  struct Spot {
    weald::Point point;
    double distance = Box::far;
    std::size_t block = 0;
    std::size_t element = 0;
    weald::Point place{};
  };

  const std::vector<Box>& boxes_in(std::size_t block);
  void try_element(std::size_t block, std::size_t element, const Box& box);
  double margin_of(const Box& box) const;
  std::size_t nearest_node(const weald::Point& place) const;

  FieldFile* file_;
  double slack_;
  weald::InverseMap map_;
  weald::Interpolant interpolant_;
  std::map<std::size_t, std::vector<Box>> boxes_;  // of the elements, by block
  std::vector<Spot> spots_;
};

}  // namespace stored

#include "locator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stored {

using weald::InverseMap;
using weald::Point;

Locator::Locator(FieldFile& file, double slack)
    : file_(&file),
      slack_(slack),
      map_(file.header().dimension, file.header().degree),
      interpolant_(file.header().dimension, file.header().degree) {}

// A curved face bulges beyond the box of its nodes.
double Locator::margin_of(const Box& box) const { return (slack_ + 0.05) * box.longest_side(); }

void Locator::move_to(weald::Span<const Point> points) {
  Box all;
  spots_.clear();
  for (Point point : points) {
    if (file_->header().dimension == 2) point[2] = 0;
    spots_.push_back({point});
    all.include({point, point});
  }
  for (std::size_t block = 0; block < file_->blocks().size(); ++block) {
    const Box& around = file_->blocks()[block].box;
    const auto is_near = [&, margin = margin_of(around)](const Spot& spot) {
      return spot.distance > 0 && around.meets({spot.point, spot.point}, margin);
    };
    if (!around.meets(all, margin_of(around)) ||
        std::none_of(spots_.begin(), spots_.end(), is_near))
      continue;
    const std::vector<Box>& boxes = boxes_in(block);
    for (std::size_t element = 0; element < boxes.size(); ++element) {
      const Box& box = boxes[element];
      if (box.meets(all, margin_of(box))) try_element(block, element, box);
    }
  }
}

const std::vector<Box>& Locator::boxes_in(std::size_t block) {
  std::vector<Box>& boxes = boxes_[block];
  const Header& header = file_->header();
  while (static_cast<std::int64_t>(boxes.size()) < file_->blocks()[block].count) {
    file_->coordinates(block, boxes.size(), map_.node_coordinates());
    boxes.push_back(
        Box::around(header.dimension, map_.node_coordinates(), header.nodes(), header.nodes()));
  }
  return boxes;
}

void Locator::try_element(std::size_t block, std::size_t element, const Box& box) {
  constexpr double round_off = 1e-9;
  const double margin = margin_of(box);
  bool is_mapped = false;
  for (Spot& spot : spots_) {
    if (spot.distance == 0 || !box.meets({spot.point, spot.point}, margin)) continue;
    if (!std::exchange(is_mapped, true)) {
      file_->coordinates(block, element, map_.node_coordinates());
      map_.update();
    }
    std::optional<Point> place = map_.place_of(spot.point);
    if (!place) continue;
    double distance = 0;
    if (!(InverseMap::excess(*place) <= round_off)) {
      place = InverseMap::within(1, *place);
      const Point near = map_.point_at(*place);
      distance =
          std::hypot(near[0] - spot.point[0], near[1] - spot.point[1], near[2] - spot.point[2]);
    }
    if (distance < spot.distance && distance <= slack_ * box.longest_side()) {
      spot = {spot.point, distance, block, element, *place};
    }
  }
}

std::size_t Locator::nearest_node(const Point& place) const {
  const std::vector<double>& line = interpolant_.nodes();
  std::size_t node = 0;
  for (int d = file_->header().dimension - 1; d >= 0; --d) {
    const auto is_nearer = [&](double a, double b) {
      return std::abs(a - place[d]) < std::abs(b - place[d]);
    };
    node =
        node * line.size() + (std::min_element(line.begin(), line.end(), is_nearer) - line.begin());
  }
  return node;
}

void Locator::read(Component component, bool is_nearest, double* values) {
  FieldFile::Values stored;
  std::size_t block = 0;
  for (std::size_t p = 0; p < spots_.size(); ++p) {
    const Spot& spot = spots_[p];
    values[p] = std::numeric_limits<double>::quiet_NaN();
    if (!is_inside(p)) continue;
    if (!stored || block != spot.block) stored = file_->values(spot.block, component);
    block = spot.block;
    const double* nodal = stored->data() + spot.element * file_->header().nodes();
    interpolant_.move_to(spot.place);
    values[p] = is_nearest ? nodal[nearest_node(spot.place)] : interpolant_.value(nodal);
  }
}

}  // namespace stored

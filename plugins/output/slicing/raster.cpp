#include "raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>

namespace slicing {

Raster::Raster(const Elements& mesh, const Plane& plane, const Picture& picture,
               const std::vector<Outline>& outlines) {
  weald::InverseMap map(mesh.dimension, mesh.degree);
  for (const Outline& outline : outlines) {
    map.update(mesh.coordinates(outline.element, map.node_coordinates()));
    find_pixels(plane, picture, outline, map);
  }
  join_into_stretches();
}

void Raster::find_pixels(const Plane& plane, const Picture& picture, const Outline& outline,
                         weald::InverseMap& map) {
  constexpr double round_off = 1e-7;
  // A curved face bulges beyond the straight pieces of its outline.
  constexpr double bulge = 0.05;
  const Rectangle& box = outline.bounds;
  const double margin = map.is_affine() ? 0 : bulge * box.longer_side();
  const auto first = [&](int d) { return picture.index(d, box.low[d] - margin); };
  const auto last = [&](int d) { return picture.index(d, box.high[d] + margin); };
  for (int row = first(1); row <= last(1); ++row) {
    for (int column = first(0); column <= last(0); ++column) {
      const Point centre = plane.point({picture.centre(0, column), picture.centre(1, row)});
      const auto number = static_cast<std::uint32_t>(row * picture.size[0] + column);
      const std::optional<Point> place = map.place_of(centre);
      if (place && weald::InverseMap::excess(*place) <= round_off) {
        pixels_.push_back({number, 0, outline.element, *place});
      }
    }
  }
}

/// Elements that share a pixel share its slot. So the last in forest order sets it, as it does
/// between ranks.
void Raster::join_into_stretches() {
  std::vector<std::size_t> order(pixels_.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return pixels_[a].number < pixels_[b].number; });
  std::uint32_t next = 0;
  for (const std::size_t index : order) {
    Pixel& pixel = pixels_[index];
    if (stretches_.empty() || pixel.number > next) stretches_.push_back({pixel.number, 0});
    if (pixel.number >= next) {
      ++stretches_.back().count;
      ++slots_;
    }
    pixel.slot = slots_ - 1;
    next = pixel.number + 1;
  }
}

std::vector<double> Raster::evaluate(
    int components,
    const std::function<void(int element, const Point& place, double* values)>& read) const {
  std::vector<double> values(slots_);
  std::vector<double> parts(components);
  for (const Pixel& pixel : pixels_) {
    read(pixel.element, pixel.place, parts.data());
    const double squares = std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0);
    values[pixel.slot] = components == 1 ? parts[0] : std::sqrt(squares);
  }
  return values;
}

}  // namespace slicing

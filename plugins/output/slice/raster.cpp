#include "raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>

#include "interpolant.hpp"

namespace slice {
namespace {

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double largest(const Point& a) {
  return std::max({std::abs(a[0]), std::abs(a[1]), std::abs(a[2])});
}

/// From points to their places in one element, by Newton's method.
class InverseMap {
public:
  InverseMap(const weald::Mesh& mesh, int element)
      : dimension_(mesh.dimension()),
        count_(mesh.nodes_per_element()),
        is_affine_(mesh.is_affine(element)),
        nodes_(3 * count_),
        interpolant_(dimension_, mesh.degree()) {
    mesh.coordinates(element, nodes_.data());
    middle_ = tangent_at({});
  }

  std::optional<Point> place_of(const Point& point) {
    Point place = middle_.place_of(point);
    if (!is_affine_ && !converge(point, place)) return std::nullopt;
    if (largest(place) > 1 + tolerance) return std::nullopt;
    return place;
  }

private:
  static constexpr int most_iterations = 20;
  /// Convergence is quadratic, so the error after such a step is about its square.
  static constexpr double last_step = 1e-4;
  static constexpr double tolerance = 1e-7;
  /// A polynomial of high degree is wild further outside its element.
  static constexpr double reach = 1.1;

  /// The affine map that touches the element's at one place.
  struct Tangent {
    Point place{};
    Point point{};
    std::array<Point, 3> inverse{};  // by columns

    Point place_of(const Point& target) const {
      Point result = place;
      for (int i = 0; i < 3; ++i) {
        for (int d = 0; d < 3; ++d) result[d] += inverse[i][d] * (target[i] - point[i]);
      }
      return result;
    }
  };

  Tangent tangent_at(const Point& place) {
    interpolant_.move_to(place);
    Tangent tangent{place, {}, {}};
    std::array<Point, 3> rows{Point{}, Point{}, Point{0, 0, 1}};
    for (int i = 0; i < dimension_; ++i) {
      const Interpolant::Linearised coordinate = interpolant_.linearise(&nodes_[i * count_]);
      tangent.point[i] = coordinate.value;
      rows[i] = coordinate.gradient;
    }
    const double determinant = dot(rows[0], cross(rows[1], rows[2]));
    for (int i = 0; i < 3; ++i) {
      tangent.inverse[i] = cross(rows[(i + 1) % 3], rows[(i + 2) % 3]);
      for (double& entry : tangent.inverse[i]) entry /= determinant;
    }
    return tangent;
  }

  static Point within_reach(Point place) {
    for (double& coordinate : place) coordinate = std::clamp(coordinate, -reach, reach);
    return place;
  }

  bool converge(const Point& point, Point& place) {
    place = within_reach(place);
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      const Point last = place;
      place = within_reach(tangent_at(last).place_of(point));
      const Point step{place[0] - last[0], place[1] - last[1], place[2] - last[2]};
      if (largest(step) < last_step) return true;
    }
    return false;
  }

  int dimension_;
  std::size_t count_;
  bool is_affine_;
  std::vector<double> nodes_;
  Interpolant interpolant_;
  Tangent middle_;
};

}  // namespace

Raster::Raster(const weald::Mesh& mesh, const Plane& plane, const Picture& picture,
               const std::vector<Outline>& outlines)
    : mesh_(mesh) {
  for (const Outline& outline : outlines) find_pixels(plane, picture, outline);
  join_into_stretches();
}

void Raster::find_pixels(const Plane& plane, const Picture& picture, const Outline& outline) {
  // A curved face bulges beyond the straight pieces of its outline.
  constexpr double bulge = 0.05;
  const Rectangle& box = outline.bounds;
  const double margin = mesh_.is_affine(outline.element) ? 0 : bulge * box.longer_side();
  const auto first = [&](int d) { return picture.index(d, box.low[d] - margin); };
  const auto last = [&](int d) { return picture.index(d, box.high[d] + margin); };
  InverseMap map(mesh_, outline.element);
  for (int row = first(1); row <= last(1); ++row) {
    for (int column = first(0); column <= last(0); ++column) {
      const Point centre = plane.point({picture.centre(0, column), picture.centre(1, row)});
      const auto number = static_cast<std::uint32_t>(row * picture.size[0] + column);
      if (const auto place = map.place_of(centre)) {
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

std::vector<double> Raster::evaluate(const weald::FieldChoice& field,
                                     weald::FieldReader& reader) const {
  const std::size_t nodes = mesh_.nodes_per_element();
  Interpolant interpolant(mesh_.dimension(), mesh_.degree());
  std::vector<double> values(slots_);
  int element = -1;
  bool has_subcells = false;
  const double* nodal = nullptr;
  for (const Pixel& pixel : pixels_) {
    if (nodal == nullptr || pixel.element != element) {
      element = pixel.element;
      reader.move_to(element);
      has_subcells = reader.subcells(field) > 1;
      nodal = reader.values(field);
    }
    const double* samples =
        has_subcells ? reader.subcell_values(field, weald::grid_at(pixel.place)) : nullptr;
    interpolant.move_to(pixel.place);
    double value = 0;
    double squares = 0;
    for (int c = 0; c < field.components(); ++c) {
      value = has_subcells ? samples[c] : interpolant.value(nodal + c * nodes);
      squares += value * value;
    }
    values[pixel.slot] = field.components() == 1 ? value : std::sqrt(squares);
  }
  return values;
}

}  // namespace slice

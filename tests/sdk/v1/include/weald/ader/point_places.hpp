// All the elements that touch a point, where Mesh::locate() gives only the first.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <weald/faces.hpp>

namespace weald::ader {

struct PointPlace {
  std::size_t point;
  int element;
  Point place;  ///< in the element's own coordinates
};

namespace detail {

/// How far from a face a point is still on it, in the element's own coordinates.
inline constexpr double on_face = 1e-8;

inline Point moved(Point point, double factor, const Point& shift) {
  for (int i = 0; i < 3; ++i) point[i] += factor * shift[i];
  return point;
}

inline Point position_in(const Sampler& sampler, int point) {
  return {sampler.positions(0)[point], sampler.positions(1)[point], sampler.positions(2)[point]};
}

inline void add_if_new(std::vector<Point>& points, const Point& point, double tolerance) {
  const auto is_same = [&](const Point& other) { return distance(point, other) <= tolerance; };
  if (std::none_of(points.begin(), points.end(), is_same)) points.push_back(point);
}

/// Collective. The translations between periodic faces, from the middles of the two sides.
[[gnu::cold]] inline std::vector<Point> periods(const Context& context) {
  const Mesh mesh = context.mesh();
  const int dim = mesh.dimension();
  const Faces faces(context);
  SharedValues middles(context, Per::side, 3);
  Sampler grid = Sampler::of_volume(dim, mesh.degree(), equally_spaced(5));
  // Of a face's part, or with a negative one of the whole.
  const auto middle = [&](int face, int part) {
    int point = 0;
    for (int d = 0, along = 0; d < dim; ++d) {
      const int at = d == face / 2 ? 4 * (face % 2) : part < 0 ? 2 : 1 + 2 * (part >> along++ & 1);
      point += at * power(5, d);
    }
    return position_in(grid, point);
  };
  for (int e = 0; e < mesh.element_count(); ++e) {
    mesh.place(grid, e);
    for (int face = 0; face < 2 * dim; ++face) {
      std::copy_n(middle(face, -1).begin(), 3, middles[faces.side(e, face)]);
    }
  }
  middles.exchange();

  std::vector<Point> found;
  for (int e = 0; e < mesh.element_count(); ++e) {
    mesh.place(grid, e);
    for (int face = 0; face < 2 * dim; ++face) {
      const Neighbour neighbour = faces.neighbour(e, face);
      if (neighbour.across() == Across::boundary || neighbour.across() == Across::coarser) continue;
      const double* theirs = middles[neighbour.side()];
      const Point own = middle(face, neighbour.across() == Across::finer ? 0 : -1);
      const Point period = moved({theirs[0], theirs[1], theirs[2]}, -1, own);
      const double length = distance(period, {});
      if (length > distance(own, middle(face ^ 1, -1)) / 100)
        add_if_new(found, period, 1e-6 * length);
    }
  }
  std::vector<Point> all;
  for (const Point& period : context.world().gather_all(found)) {
    for (const double sign : {1, -1})
      add_if_new(all, moved({}, sign, period), 1e-6 * distance(period, {}));
  }
  return all;
}

/// The point, and where it reappears across periodic faces, edges and corners.
inline std::vector<Point> images(const Point& point, const std::vector<Point>& periods) {
  std::vector<Point> found{point};
  for (const Point& period : periods) {
    for (std::size_t k = found.size(); k-- > 0;) {
      add_if_new(found, moved(found[k], 1, period), 1e-6 * distance(period, {}));
    }
  }
  return found;
}

/// Newton's method on the element's map, held within the element.
[[gnu::cold]] inline std::optional<Point> place_in(const Mesh& mesh, int element,
                                                   const Point& point) {
  Point place{};
  for (int iteration = 0; iteration < 30; ++iteration) {
    Sampler sampler = Sampler::of_point(mesh.dimension(), mesh.degree(), place);
    mesh.place(sampler, element);
    const Point gap = moved(point, -1, position_in(sampler, 0));
    const Jacobian& map = sampler.jacobian(0);
    const Point before = place;
    double correction = 0;
    for (int d = 0; d < mesh.dimension(); ++d) {
      const Point& row = map.cofactors[d];
      const double change = (row[0] * gap[0] + row[1] * gap[1] + row[2] * gap[2]) / map.determinant;
      place[d] = std::clamp(place[d] + change, -1.0, 1.0);
      correction = std::max(correction, std::abs(change));
    }
    if (correction <= on_face) return place;
    if (distance(place, before) < on_face / 2) break;
  }
  return std::nullopt;
}

/// A box around an element's nodes, with room for what bulges between them.
struct Bounds {
  Bounds(const Mesh& mesh, int element) {
    const int nodes = mesh.nodes_per_element();
    std::vector<double> coordinates(std::size_t{3} * nodes);
    mesh.coordinates(element, coordinates.data());
    for (int i = 0; i < 3; ++i) {
      const double* x = &coordinates[i * nodes];
      low[i] = *std::min_element(x, x + nodes);
      high[i] = *std::max_element(x, x + nodes);
    }
    margin = distance(low, high) * (mesh.is_affine(element) ? on_face : 0.2);
  }

  bool holds(const Point& point) const {
    for (int i = 0; i < 3; ++i) {
      if (point[i] < low[i] - margin || point[i] > high[i] + margin) return false;
    }
    return true;
  }

  Point low{}, high{};
  double margin = 0;
};

}  // namespace detail

/// Collective. Every place of this rank's elements at which one of the points lies, by element.
/// `locations` are from Mesh::locate(), and none is outside.
[[gnu::cold]] inline std::vector<PointPlace> places_of(const Context& context,
                                                       const std::vector<Location>& locations) {
  const Mesh mesh = context.mesh();
  std::vector<PointPlace> places;
  // For each point on a face: a one, and its position. That has moved if it was just beyond a wall.
  std::vector<double> shared(4 * locations.size());
  for (std::size_t p = 0; p < locations.size(); ++p) {
    if (!locations[p].is_here()) continue;
    const Point& place = locations[p].place;
    places.push_back({p, locations[p].element, place});
    const auto is_inside = [](double at) { return std::abs(at) < 1 - detail::on_face; };
    if (std::all_of(place.begin(), place.begin() + mesh.dimension(), is_inside)) continue;
    Sampler sampler = Sampler::of_point(mesh.dimension(), mesh.degree(), place);
    mesh.place(sampler, locations[p].element);
    shared[4 * p] = 1;
    std::copy_n(detail::position_in(sampler, 0).begin(), 3, &shared[4 * p + 1]);
  }
  context.world().sum_each(shared);

  std::optional<std::vector<Point>> periods;
  std::vector<std::pair<std::size_t, Point>> sought;
  for (std::size_t p = 0; p < locations.size(); ++p) {
    if (shared[4 * p] == 0) continue;
    if (!periods) periods = detail::periods(context);
    const Point position{shared[4 * p + 1], shared[4 * p + 2], shared[4 * p + 3]};
    for (const Point& image : detail::images(position, *periods)) sought.emplace_back(p, image);
  }
  for (int e = 0; e < mesh.element_count() && !sought.empty(); ++e) {
    const detail::Bounds bounds(mesh, e);
    for (const auto& [p, position] : sought) {
      if (!bounds.holds(position)) continue;
      const std::optional<Point> place = detail::place_in(mesh, e, position);
      if (!place) continue;
      const bool is_known = locations[p].element == e && distance(*place, locations[p].place) < 1;
      if (!is_known) places.push_back({p, e, *place});
    }
  }
  std::stable_sort(places.begin(), places.end(),
                   [](const PointPlace& a, const PointPlace& b) { return a.element < b.element; });
  return places;
}

}  // namespace weald::ader

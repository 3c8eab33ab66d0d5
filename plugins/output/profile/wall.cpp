#include "wall.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <weald/selection.hpp>

namespace profile {

Wall::Wall(const weald::Context& context, const weald::Options& names, Axes fixed, Axes averaged)
    : context_(context),
      names_(names),
      fixed_(std::move(fixed)),
      averaged_(std::move(averaged)),
      is_selected_(weald::selected_boundaries(names, context.mesh())) {}

void Wall::rebuild() {
  faces_.clear();
  face_bits_.assign(context_.mesh().element_count(), 0);
  for (const weald::BoundaryFace& face : context_.mesh().boundary_faces()) {
    if (!is_selected_[face.boundary]) continue;
    faces_.push_back(face);
    face_bits_[face.element] |= 1 << face.face;
  }
  expect_straight();
}

void Wall::expect_straight() const {
  const weald::Mesh mesh = context_.mesh();
  std::vector<weald::Sampler> samplers =
      weald::Sampler::of_face_nodes(mesh.dimension(), mesh.degree());
  for (const int axis : averaged_) {
    double tilt = 0;
    for (const weald::BoundaryFace& face : faces_) {
      weald::Sampler& nodes = samplers[face.face];
      mesh.place(nodes, face.element);
      for (int q = 0; q < nodes.size(); ++q)
        tilt = std::max(tilt, std::abs(nodes.normals(axis)[q]));
    }
    if (context_.world().max(tilt) < 1e-5) continue;
    names_.fail("this does not run straight along ", "xyz"[axis], ", so it has no profile that is ",
                "averaged that way. Change \"average\", or use integrals with \"mean\".");
  }
}

void Wall::attract(std::vector<Point>& points) const {
  std::vector<Point> nearest(points.size());
  std::vector<double> distances(points.size(), Box::far);
  const auto consider = [&](std::size_t p, const Point& candidate) {
    const double distance = squared_distance(candidate, points[p]);
    if (distance >= distances[p]) return;
    distances[p] = distance;
    nearest[p] = candidate;
  };
  ElementMap map(context_.mesh());
  // The middles of the faces rule out most of the searches.
  for (const weald::BoundaryFace& face : faces_) {
    map.move_to(face.element);
    Point place{};
    place[face.face / 2] = face.face % 2 == 0 ? -1 : 1;
    const Point middle = map.position(place);
    for (std::size_t p = 0; p < points.size(); ++p) consider(p, middle);
  }
  for (const weald::BoundaryFace& face : faces_) {
    map.move_to(face.element);
    const Box bounds = map.bounds(face.face);
    for (std::size_t p = 0; p < points.size(); ++p) {
      if (bounds.squared_distance(points[p], fixed_) >= distances[p]) continue;
      consider(p, nearest_on(map, face.face, points[p]));
    }
  }

  // The lowest rank among the nearest gives each point.
  const weald::World world = context_.world();
  std::vector<double> least = distances;
  world.min_each(least);
  std::vector<double> givers(points.size(), world.size());
  for (std::size_t p = 0; p < points.size(); ++p) {
    if (distances[p] == least[p]) givers[p] = world.rank();
  }
  world.min_each(givers);
  std::vector<double> moved(3 * points.size());
  for (std::size_t p = 0; p < points.size(); ++p) {
    if (givers[p] == world.rank()) std::copy_n(nearest[p].begin(), 3, &moved[3 * p]);
  }
  world.sum_each(moved);
  for (std::size_t p = 0; p < points.size(); ++p) {
    for (const int i : fixed_) points[p][i] = moved[3 * p + i];
  }
}

// Gauss-Newton steps along each direction of the face in turn, halved until they lead nearer.
Point Wall::nearest_on(ElementMap& map, int face, const Point& point) const {
  constexpr int most_sweeps = 200;
  Point place{};
  place[face / 2] = face % 2 == 0 ? -1 : 1;
  Point best = map.position(place);
  const auto descend = [&](int d) {
    const Point tangent = map.at(place).tangents[d];
    const double stretch = squared_distance(tangent, {});
    if (stretch < 1e-12 * weald::dot(tangent, tangent)) return false;  // It is averaged over.
    double step = 0;
    for (const int i : fixed_) step += tangent[i] * (point[i] - best[i]) / stretch;
    for (step = std::clamp(step, -2.0, 2.0); std::abs(step) > 1e-14; step /= 2) {
      Point trial = place;
      trial[d] = std::clamp(place[d] + step, -1.0, 1.0);
      if (trial == place) return false;
      const Point position = map.position(trial);
      if (squared_distance(position, point) >= squared_distance(best, point)) continue;
      place = trial;
      best = position;
      return true;
    }
    return false;
  };
  bool has_moved = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(has_moved, false); ++sweep) {
    for (int d = 0; d < map.dimension(); ++d) {
      if (d != face / 2 && descend(d)) has_moved = true;
    }
  }
  return best;
}

std::vector<Point> Wall::nodes() const {
  ElementMap map(context_.mesh());
  const auto for_nodes = [&](const auto& visit) {
    for (const weald::BoundaryFace& face : faces_) {
      map.move_to(face.element);
      map.for_nodes(face.face, visit);
    }
  };
  Box box;
  for_nodes([&](const Point& node) { box.include(node); });
  box = joined(box, context_.world());
  const double hair = 1e-10 * std::max({box.side(0), box.side(1), box.side(2)});

  std::vector<Point> mine;
  for_nodes([&](const Point& node) {
    const auto is_low = [&](int i) { return node[i] <= box.low[i] + hair; };
    if (std::all_of(averaged_.begin(), averaged_.end(), is_low)) mine.push_back(node);
  });
  std::vector<Point> all = context_.world().gather_all(mine);
  // Coordinates that differ by round-off are made equal, so that copies of a node sort together.
  for (int i = 0; i < 3; ++i) {
    std::sort(all.begin(), all.end(), [i](const Point& a, const Point& b) { return a[i] < b[i]; });
    for (std::size_t p = 1; p < all.size(); ++p) {
      if (all[p][i] - all[p - 1][i] < hair / 100) all[p][i] = all[p - 1][i];
    }
  }
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

bool Wall::holds(int element, Point& place) const {
  for (int face = 0; face < 6; ++face) {
    const double side = face % 2 == 0 ? -1 : 1;
    if ((face_bits_[element] >> face & 1) == 0 || std::abs(place[face / 2] - side) > 1e-3) continue;
    place[face / 2] = side;
    return true;
  }
  return false;
}

double Wall::squared_distance(const Point& a, const Point& b) const {
  double sum = 0;
  for (const int i : fixed_) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

}  // namespace profile

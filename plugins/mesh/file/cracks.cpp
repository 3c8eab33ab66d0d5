#include "cracks.hpp"

#include <cmath>

namespace mesh_file {
namespace {

using Pair = std::pair<Side, Side>;

/// In radians: below this, two directions are one.
constexpr double least_angle = 1e-3;

/// A face near one of its corners: the unit vectors along its edges, which are the same in 2D.
struct Wedge {
  Side side;
  Point first, second;

  Wedge(const Faces& faces, Side face, int corner)
      : side(face),
        first(direction(faces.position(face, corner), faces.position(face, corner ^ 1))),
        second(direction(faces.position(face, corner),
                         faces.position(face, corner ^ (faces.dimension() - 1)))) {}

  static Point direction(const Point& from, const Point& to) {
    const double length = distance(from, to);
    return {(to[0] - from[0]) / length, (to[1] - from[1]) / length, (to[2] - from[2]) / length};
  }

  /// Does the other's bisector run within this wedge?
  bool covers(const Wedge& other, int dimension) const {
    if (dimension == 2) return distance(first, other.first) < least_angle;
    Point middle{};
    for (int i = 0; i < 3; ++i) middle[i] = other.first[i] + other.second[i];
    middle = direction({}, middle);
    const double cosine = dot(first, second);
    const double a = (dot(middle, first) - cosine * dot(middle, second)) / (1 - cosine * cosine);
    const double b = dot(middle, second) - cosine * a;
    Point shadow{};
    for (int i = 0; i < 3; ++i) shadow[i] = a * first[i] + b * second[i];
    return a > 0 && b > 0 && distance(shadow, middle) < least_angle;
  }
};

std::optional<Pair> find_twins(const Faces& faces, const std::vector<Side>& sides) {
  const FaceFinder finder(faces, faces.outer());
  for (const Side side : sides) {
    const auto twin = finder.near(faces.centre(side), 1e-4 * faces.shortest_edge(side), side);
    if (twin) return Pair{side, *twin};
  }
  return std::nullopt;
}

/// A face that meets several smaller ones shares its corners with them, so only the few faces
/// around each node need comparing.
std::optional<Pair> find_junction(const Faces& faces, const std::vector<Side>& sides) {
  std::unordered_map<Node, std::vector<Wedge>> wedges_at;
  for (const Side side : sides) {
    for (int k = 0; k < faces.corner_count(); ++k) {
      const Wedge wedge(faces, side, k);
      std::vector<Wedge>& others = wedges_at[faces.corner(side, k)];
      for (const Wedge& other : others) {
        if (other.covers(wedge, faces.dimension()) || wedge.covers(other, faces.dimension())) {
          return Pair{other.side, side};
        }
      }
      others.push_back(wedge);
    }
  }
  return std::nullopt;
}

}  // namespace

void warn_of_cracks(const Faces& faces, const Trees& trees, const Warn& warn) {
  std::vector<Side> sides;
  for (const Side side : faces.outer()) {
    if (trees.boundaries[side] >= 0) sides.push_back(side);
  }
  const auto touch = [&](const Pair& pair) {
    return weald::concat("elements ", faces.element(pair.first).number, " and ",
                         faces.element(pair.second).number, " touch at ",
                         text_of(faces.centre(pair.second), faces.dimension()));
  };
  if (const std::optional<Pair> twins = find_twins(faces, sides)) {
    warn(touch(*twins) +
         " without sharing their nodes, so a boundary lies between them. If that is not meant, "
         "merge the nodes (in Gmsh: \"Coherence Mesh;\").");
  } else if (const std::optional<Pair> junction = find_junction(faces, sides)) {
    warn(touch(*junction) +
         " with only a part of a face (a T-junction), so a boundary lies between them. If that is "
         "not meant, mesh with whole faces, and refine with mesh.refine.");
  }
}

}  // namespace mesh_file

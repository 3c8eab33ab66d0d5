#include "faces.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mesh_file {
namespace {

/// Do a face's own directions, with its outward normal, make a right-handed frame?
bool faces_outward(int face) { return (face % 2 == 1) != (face / 2 == 1); }

/// The projection onto a skew direction that is shorter than one.
double along_skew(const Point& point) {
  return 0.7071067811 * point[0] + 0.5235987756 * point[1] + 0.3678794412 * point[2];
}

}  // namespace

Faces::Faces(const Listing& listing, const Trees& trees) : listing_(listing), trees_(trees) {
  const auto sides = static_cast<Side>(trees.numbers.size() * 2 * dimension());
  entries_.reserve(sides);
  for (Side side = 0; side < sides; ++side) {
    entries_.push_back({key_of(corners(side).data(), corner_count()), side});
  }
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.key, a.side) < std::tie(b.key, b.side);
  });
  is_outer_.assign(sides, true);
  for (std::size_t i = 1; i < entries_.size(); ++i) {
    if (entries_[i].key != entries_[i - 1].key) continue;
    const Side first = entries_[i - 1].side;
    const Side second = entries_[i].side;
    const auto place = [&] { return text_of(centre(first), dimension()); };
    if (!is_outer_[first]) {
      listing.fail(element(second), " shares its face at ", place(), " with both element ",
                   element(entries_[i - 2].side).number, " and element ", element(first).number,
                   ". A face can have only two: remove the elements that overlap.");
    }
    if (!join(first, second, corners(first))) {
      listing.fail(element(second), " overlaps element ", element(first).number,
                   ": the mesh is tangled at their face near ", place(), ". Mesh it again there.");
    }
    is_outer_[first] = is_outer_[second] = false;
  }
  for (Side side = 0; side < sides; ++side) {
    if (is_outer_[side]) outer_.push_back(side);
  }
}

std::optional<Side> Faces::find(const FaceKey& key) const {
  const auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& other) { return other.key < key; });
  return entry != entries_.end() && entry->key == key ? std::optional(entry->side) : std::nullopt;
}

Node Faces::corner(Side side, int k) const {
  const std::size_t tree = side / (2 * dimension());
  const int face = side % (2 * dimension());
  return static_cast<Node>(trees_.vertices[(tree << dimension()) + face_corner(face, k)]);
}

std::array<Node, 4> Faces::corners(Side side) const {
  std::array<Node, 4> nodes{};
  for (int k = 0; k < corner_count(); ++k) nodes[k] = corner(side, k);
  return nodes;
}

Point Faces::centre(Side side) const {
  Point sum{};
  for (int k = 0; k < corner_count(); ++k) {
    for (int i = 0; i < 3; ++i) sum[i] += position(side, k)[i] / corner_count();
  }
  return sum;
}

double Faces::shortest_edge(Side side) const {
  double shortest = HUGE_VAL;
  for (int k = 1; k < corner_count(); ++k) {
    for (int other = 0; other < k; ++other) {
      shortest = std::min(shortest, distance(position(side, k), position(side, other)));
    }
  }
  return shortest;
}

const Element& Faces::element(Side side) const {
  return listing_.elements[dimension()][side / (2 * dimension())];
}

std::optional<weald::PeriodicPair> Faces::join(Side first, Side second,
                                               const std::array<Node, 4>& images) const {
  const int faces = 2 * dimension();
  weald::PeriodicPair pair{{first / faces, second / faces}, {first % faces, second % faces}, {}};
  const std::array<Node, 4> targets = corners(second);
  unsigned met = 0;
  for (int k = 0; k < corner_count(); ++k) {
    pair.corners[k] =
        static_cast<int>(std::find(targets.begin(), targets.end(), images[k]) - targets.begin());
    met |= 1U << pair.corners[k];
  }
  const auto& to = pair.corners;
  if (met != (1U << corner_count()) - 1 || (dimension() == 3 && (to[0] ^ to[3]) != 3)) return {};
  const bool swaps_directions = (to[0] ^ to[1]) == 2;
  const bool reverses_one = to[0] == 1 || to[0] == 2;
  const bool turns_over = swaps_directions != reverses_one;
  if (turns_over != (faces_outward(pair.faces[0]) == faces_outward(pair.faces[1]))) return {};
  return pair;
}

FaceFinder::FaceFinder(const Faces& faces, const std::vector<Side>& sides) : faces_(faces) {
  for (const Side side : sides) sorted_.emplace_back(along_skew(faces.centre(side)), side);
  std::sort(sorted_.begin(), sorted_.end());
}

std::optional<Side> FaceFinder::near(const Point& point, double tolerance, Side except) const {
  const double middle = along_skew(point);
  for (auto entry =
           std::lower_bound(sorted_.begin(), sorted_.end(), std::pair(middle - tolerance, 0));
       entry != sorted_.end() && entry->first <= middle + tolerance; ++entry) {
    const Side side = entry->second;
    if (side != except && distance(faces_.centre(side), point) <= tolerance) return side;
  }
  return std::nullopt;
}

}  // namespace mesh_file

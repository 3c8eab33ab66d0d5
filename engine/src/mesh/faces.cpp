#include "mesh/faces.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

namespace weald::engine {
namespace {

/// Direction k of a face, among its element's. In two dimensions the second is unused, and is 2.
int face_direction(int face, int k) { return k < face / 2 ? k : k + 1; }

/// The place across a face that is as large as the leaf, whether or not a leaf is there.
struct Crossing {
  Leaf place;
  int face;
  int orientation;
};

Crossing cross(const Topology& topology, const Leaf& leaf, int face) {
  if (!leaf.touches_tree_face(face)) {
    Leaf place = leaf;
    place.index[face / 2] += face % 2 == 0 ? -1 : 1;
    return {place, face ^ 1, 0};
  }
  const int faces = 2 * topology.dimension;
  const std::size_t side = static_cast<std::size_t>(leaf.tree) * faces + face;
  const int other = topology.neighbour_faces[side] % faces;
  const auto [first, second] = topology.neighbour_corners[side];
  const bool swaps = (first ^ second) == 2;
  const int last = (1 << leaf.level) - 1;
  Leaf place{topology.neighbours[side], leaf.level, {}};
  place.index[other / 2] = other % 2 == 0 ? 0 : last;
  for (int k = 0; k < topology.dimension - 1; ++k) {
    const int index = leaf.index[face_direction(face, swaps ? 1 - k : k)];
    place.index[face_direction(other, k)] = (first >> k & 1) != 0 ? last - index : index;
  }
  return {place, other, first | (swaps ? WEALD_SWAPS : 0)};
}

Leaf child_at(const Leaf& leaf, int corner) {
  Leaf child{leaf.tree, leaf.level + 1, leaf.index};
  for (int d = 0; d < 3; ++d) child.index[d] = 2 * leaf.index[d] + (corner >> d & 1);
  return child;
}

struct LeafHash {
  std::size_t operator()(const Leaf& leaf) const {
    std::size_t hash = leaf.tree;
    for (const int part : {leaf.level, leaf.index[0], leaf.index[1], leaf.index[2]}) {
      hash = hash * 1000003 + part;
    }
    return hash;
  }
};

using LeafNumbers = std::unordered_map<Leaf, std::int32_t, LeafHash>;

/// All but its sides.
weald_neighbour find_neighbour(const CoarseMesh& coarse, const LeafNumbers& numbers,
                               const Leaf& leaf, int face) {
  weald_neighbour found{WEALD_BOUNDARY,  0, 0, 0, coarse.boundary(leaf, face), {-1, -1, -1, -1},
                        {-1, -1, -1, -1}};
  if (found.boundary >= 0) return found;
  const Crossing crossing = cross(coarse.topology(), leaf, face);
  found.face = static_cast<std::int8_t>(crossing.face);
  found.orientation = static_cast<std::int8_t>(crossing.orientation);
  if (const auto equal = numbers.find(crossing.place); equal != numbers.end()) {
    found.across = WEALD_CONFORMING;
    found.elements[0] = equal->second;
  } else if (const auto larger = numbers.find(crossing.place.parent()); larger != numbers.end()) {
    found.across = WEALD_COARSER;
    found.elements[0] = larger->second;
    found.part = static_cast<std::int8_t>(leaf.index[face_direction(face, 0)] % 2 +
                                          leaf.index[face_direction(face, 1)] % 2 * 2);
  } else {
    found.across = WEALD_FINER;
    for (int part = 0; part < 1 << (coarse.dimension() - 1); ++part) {
      const Leaf child = child_at(leaf, face_corner(face, part));
      found.elements[part] = numbers.at(cross(coarse.topology(), child, face).place);
    }
  }
  return found;
}

void append_once(std::vector<std::int32_t>& list, std::int32_t item) {
  if (list.empty() || list.back() != item) list.push_back(item);
}

}  // namespace

Faces::Faces(const Mesh& mesh)
    : element_count_(mesh.element_count()), per_element_(2 * mesh.dimension()) {
  const std::vector<Leaf>& leaves = mesh.forest().leaves();
  const std::vector<Ghost> candidates = mesh.forest().ghosts();
  LeafNumbers numbers(leaves.size() + candidates.size());
  for (const Leaf& leaf : leaves) numbers.emplace(leaf, numbers.size());
  for (const Ghost& ghost : candidates) numbers.emplace(ghost.leaf, numbers.size());
  neighbours_.reserve(leaves.size() * per_element_);
  for (const Leaf& leaf : leaves) {
    for (int face = 0; face < per_element_; ++face) {
      weald_neighbour& across =
          neighbours_.emplace_back(find_neighbour(mesh.coarse(), numbers, leaf, face));
      for (int k = 0; k < 4 && across.elements[k] >= 0; ++k) {
        across.sides[k] = across.elements[k] * per_element_ + across.face;
      }
    }
  }
  number_ghosts(candidates);
}

// Keeps only the candidates and their sides that touch a face. Both ranks list them in forest
// order.
void Faces::number_ghosts(std::span<const Ghost> candidates) {
  const auto for_ghost_sides = [&](auto visit) {
    for (std::int32_t own = 0; own < std::ssize(neighbours_); ++own) {
      weald_neighbour& across = neighbours_[own];
      for (int k = 0; k < 4; ++k) {
        if (across.elements[k] >= element_count_) visit(own, across.elements[k], across.sides[k]);
      }
    }
  };
  struct Numbers {
    std::size_t link;
    std::int32_t element, side;
  };
  std::map<std::int32_t, Numbers> kept;  // by the side's number as a candidate's
  for_ghost_sides([&](std::int32_t, std::int32_t, std::int32_t side) { kept[side] = {}; });

  int latest = -1;
  for (auto& [side, numbers] : kept) {
    const int candidate = side / per_element_ - element_count_;
    const int rank = candidates[candidate].rank;
    if (side_links_.empty() || side_links_.back().rank != rank) {
      side_links_.push_back({rank, {}, static_cast<std::size_t>(ghost_side_count_)});
      element_links_.push_back({rank, {}, static_cast<std::size_t>(ghost_count_)});
    }
    if (std::exchange(latest, candidate) != candidate) {
      ++ghost_count_;
      ++element_links_.back().received;
    }
    ++side_links_.back().received;
    numbers = {side_links_.size() - 1, element_count_ + ghost_count_ - 1,
               element_count_ * per_element_ + ghost_side_count_++};
  }

  for_ghost_sides([&](std::int32_t own, std::int32_t& element, std::int32_t& side) {
    const Numbers& numbers = kept[side];
    element = numbers.element;
    side = numbers.side;
    append_once(side_links_[numbers.link].sent, own);
    append_once(element_links_[numbers.link].sent, own / per_element_);
  });
}

}  // namespace weald::engine

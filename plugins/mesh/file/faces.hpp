// The faces of the trees, found by their corners.
#pragma once

#include <optional>
#include <vector>

#include "shapes.hpp"

namespace mesh_file {

/// Which corner of a tree is corner k of this face.
constexpr int face_corner(int face, int k) {
  const int direction = face / 2;
  return (k & ((1 << direction) - 1)) | (face % 2) << direction |
         (k >> direction) << (direction + 1);
}

/// A face of one tree, numbered [tree][face].
using Side = std::int32_t;

class Faces {
public:
  /// Refuses elements that overlap at a face.
  Faces(const Listing& listing, const Trees& trees);

  const Listing& listing() const { return listing_; }
  int dimension() const { return trees_.dimension; }
  int corner_count() const { return 1 << (dimension() - 1); }
  /// Those without a neighbour, rising.
  const std::vector<Side>& outer() const { return outer_; }
  bool is_outer(Side side) const { return is_outer_[side]; }
  /// One of the sides that have these corners.
  std::optional<Side> find(const FaceKey& key) const;

  Node corner(Side side, int k) const;
  const Point& position(Side side, int k) const { return listing_.points[corner(side, k)]; }
  Point centre(Side side) const;
  double shortest_edge(Side side) const;
  const Element& element(Side side) const;

  /// Makes one face of two, where corner k of the first is the node images[k] of the second.
  /// Gives nothing if their trees would then lie on the same side of it, or if it is twisted.
  std::optional<weald::PeriodicPair> join(Side first, Side second,
                                          const std::array<Node, 4>& images) const;

private:
  struct Entry {
    FaceKey key;
    Side side;
  };

  std::array<Node, 4> corners(Side side) const;

  const Listing& listing_;
  const Trees& trees_;
  std::vector<Entry> entries_;  // by key
  std::vector<Side> outer_;
  std::vector<bool> is_outer_;
};

/// Finds faces by their centre.
class FaceFinder {
public:
  FaceFinder(const Faces& faces, const std::vector<Side>& sides);

  /// One whose centre is within `tolerance` of the point.
  std::optional<Side> near(const Point& point, double tolerance, Side except = -1) const;

private:
  const Faces& faces_;
  std::vector<std::pair<double, Side>> sorted_;  // along a direction that no mesh is aligned with
};

}  // namespace mesh_file

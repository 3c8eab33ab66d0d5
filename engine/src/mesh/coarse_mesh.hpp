// The trees: how they meet, their boundaries, and the map from each into space.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <weald/abi/plugin.h>
#include <weald/sampler.hpp>
#include <weald/tensor.hpp>

#include "mesh/leaf.hpp"
#include "mesh/topology.hpp"

namespace weald::engine {

class CoarseMesh {
public:
  /// Moves `count` points, given as [direction][point].
  using Map = std::function<void(std::size_t count, double* coordinates)>;

  /// `map` may be empty. `origin` is where the case describes this mesh, for messages.
  CoarseMesh(const weald_trees& trees, Map map, std::string origin);

  int dimension() const { return topology_.dimension; }
  const Topology& topology() const { return topology_; }
  const std::vector<std::string>& boundary_names() const { return boundary_names_; }
  const std::string& origin() const { return origin_; }
  bool has_map() const { return static_cast<bool>(map_); }

  /// Is a periodic face turned against its partner, not only shifted?
  bool has_turned_pair() const;

  /// The boundary that a leaf's face lies on, or -1.
  int boundary(const Leaf& leaf, int face) const;

  /// Of the polynomials that shape the trees.
  int order() const { return order_; }
  /// Is the tree a box along the axes, with its directions in their order?
  bool is_box(std::int32_t tree) const { return is_box_[tree]; }

  /// Where the tensor product of `points`, in the leaf's own coordinates, lies in space:
  /// [direction][point].
  void place(const Leaf& leaf, const std::vector<double>& points, double* coordinates) const;

private:
  const Point* shape(std::int32_t tree) const;
  /// From the face's corner `from` to its corner `to`.
  Point chord(std::int32_t tree, int face, int from, int to) const;
  bool find_is_box(std::int32_t tree) const;
  void place_in_box(const Leaf& leaf, const std::vector<double>& points, double* coordinates) const;

  Topology topology_;
  int order_;
  std::vector<Point> nodes_;
  std::vector<std::int32_t> boundaries_;
  std::vector<std::string> boundary_names_;
  std::vector<weald_periodic_pair> periodic_;
  std::vector<bool> is_box_;
  Map map_;
  std::string origin_;
};

}  // namespace weald::engine

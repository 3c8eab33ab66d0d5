// Where the nodes that a file lists for an element lie on its grid of (order + 1)^dimension.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <weald/sampler.hpp>

namespace mesh_file {

using weald::distance;
using weald::dot;
using weald::Point;
using weald::text_of;

/// Of a point, a line, a quadrilateral or a hexahedron. Corners come first: counter-clockwise, and
/// those of a hexahedron's bottom before those of its top.
struct Layout {
  int dimension;
  int order;
  std::vector<int> places;  ///< of each listed node on the grid, whose first direction is fastest

  /// A serendipity element lists only the nodes of its corners and edges.
  static Layout gmsh(int dimension, int order, bool is_serendipity);
  /// By its count of nodes: 2 or 3; 4, 8 or 9; 8, 20 or 27.
  static Layout abaqus(int dimension, int count);
  /// Gmsh's of order 3 or more with this many nodes. Of two, the complete one.
  static std::optional<Layout> gmsh_by_count(int dimension, std::size_t count);
  /// The corners, and then the rest of the grid in its own order.
  static Layout whole_grid(int dimension, int order);
};

/// From a corner's number in a file to its number in a tree, and back.
constexpr int tree_corner(int listed) { return listed ^ (listed >> 1 & 1); }

/// Fills the nodes of a grid that are not known by transfinite interpolation (Gordon and Hall):
/// edges from their ends, faces from their edges, and the inside from the faces. That is the shape
/// of a serendipity element. `knots` rise from -1 to 1.
void blend(int dimension, const std::vector<double>& knots, const std::vector<bool>& is_known,
           Point* grid);

/// Applies a matrix along each direction of a grid.
std::vector<Point> resampled(int dimension, const weald::Matrix& matrix, const Point* grid);

}  // namespace mesh_file

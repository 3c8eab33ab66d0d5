#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../shared/tree_budget.hpp"

namespace mesh_file {
namespace {

using weald::power;

/// Version 2 of Gmsh's format lists an element once for each physical group that it is in.
void drop_repeats(Listing& listing, int dimension) {
  std::vector<Element>& elements = listing.elements[dimension];
  const int corners = 1 << dimension;
  const auto precedes = [&](std::size_t a, std::size_t b) {
    const Node* left = listing.nodes_of(elements[a]);
    const Node* right = listing.nodes_of(elements[b]);
    return std::lexicographical_compare(left, left + corners, right, right + corners);
  };
  std::vector<std::size_t> kept(elements.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::stable_sort(kept.begin(), kept.end(), precedes);
  kept.erase(std::unique(kept.begin(), kept.end(), std::not_fn(precedes)), kept.end());
  std::sort(kept.begin(), kept.end());
  for (std::size_t i = 0; i < kept.size(); ++i) elements[i] = elements[kept[i]];
  elements.resize(kept.size());
}

void expect_distinct_corners(const Listing& listing, const Element& element, int corners) {
  const Node* nodes = listing.nodes_of(element);
  for (int corner = 1; corner < corners; ++corner) {
    if (std::find(nodes, nodes + corner, nodes[corner]) == nodes + corner) continue;
    listing.refuse_shape(element, "collapsed: it has one node at two of its corners");
  }
}

/// The element's nodes on a whole grid of this order.
std::vector<Point> grid_of(const Listing& listing, const Element& element, int order) {
  const Layout& layout = *element.layout;
  std::vector<Point> grid(power(layout.order + 1, layout.dimension));
  for (std::size_t k = 0; k < layout.places.size(); ++k) {
    grid[layout.places[k]] = listing.points[listing.nodes_of(element)[k]];
  }
  if (layout.places.size() == grid.size() && layout.order == order) return grid;
  const std::vector<double> knots = weald::equally_spaced(layout.order + 1).points;
  std::vector<bool> is_known(grid.size());
  for (const int place : layout.places) is_known[place] = true;
  blend(layout.dimension, knots, is_known, grid.data());
  if (layout.order == order) return grid;
  return resampled(layout.dimension,
                   weald::interpolation(knots, weald::equally_spaced(order + 1).points),
                   grid.data());
}

/// Moves a 2D mesh into the plane z = 0.
void flatten(const Listing& listing, Trees& trees) {
  const Point first = trees.nodes.front();
  double reach = 0;
  for (const Point& node : trees.nodes) {
    reach = std::max({reach, std::abs(node[0] - first[0]), std::abs(node[1] - first[1])});
  }
  for (std::size_t k = 0; k < trees.nodes.size(); ++k) {
    if (std::abs(trees.nodes[k][2] - first[2]) > 1e-6 * reach) {
      listing.fail(listing.elements[2][k / power(trees.order + 1, 2)],
                   " reaches z = ", trees.nodes[k][2], ", but the mesh starts at z = ", first[2],
                   ". A 2D mesh must lie in a plane of constant z. If this is the surface of a 3D "
                   "mesh, its hexahedra are missing: the file is truncated, or Gmsh needs -3 and a "
                   "Physical Volume.");
    }
    trees.nodes[k][2] = 0;
  }
}

/// Looks at the sign of a tree's Jacobian, at its corners and within.
class Handedness {
public:
  Handedness(int dimension, int order)
      : dimension_(dimension), values_(power(order + 1, dimension)) {
    const std::vector<double> knots = weald::equally_spaced(order + 1).points;
    to_points_ = weald::interpolation(knots, weald::gauss_lobatto(order + 2).points);
    to_slopes_ = to_points_ * weald::differentiation(knots);
    determinants_.resize(power(order + 2, dimension));
    slopes_.resize(determinants_.size());
    tangents_.resize(determinants_.size());
  }

  /// Refuses an element in which the sign changes.
  bool is_left_handed(const Point* grid, const Listing& listing, const Element& element) {
    measure(grid);
    const bool is_left = std::accumulate(determinants_.begin(), determinants_.end(), 0.0) < 0;
    for (std::size_t q = 0; q < determinants_.size(); ++q) {
      if (std::isfinite(determinants_[q]) && (is_left ? -1 : 1) * determinants_[q] > 0) continue;
      listing.fail(element, " is tangled: it is flat or turned inside out at ",
                   text_of(resampled(dimension_, to_points_, grid)[q], dimension_),
                   ". Mesh more finely there, or smooth the mesh. For curved elements, Gmsh has "
                   "\"Mesh.HighOrderOptimize = 2;\". If two of its sides lie on one smooth curve, "
                   "their corner is flat: mesh that curve in blocks.");
    }
    return is_left;
  }

private:
  void measure(const Point* grid) {
    for (int i = 0; i < dimension_; ++i) {
      for (std::size_t k = 0; k < values_.size(); ++k) values_[k] = grid[k][i] - grid[0][i];
      for (int d = 0; d < dimension_; ++d) {
        std::array<const weald::Matrix*, 3> matrices{&to_points_, &to_points_, &to_points_};
        matrices[d] = &to_slopes_;
        product_.apply(dimension_, matrices, 0, values_.data(), slopes_.data());
        for (std::size_t q = 0; q < slopes_.size(); ++q) tangents_[q][d][i] = slopes_[q];
      }
    }
    for (std::size_t q = 0; q < slopes_.size(); ++q) {
      determinants_[q] = weald::Jacobian::of_tangents(dimension_, tangents_[q]).determinant;
    }
  }

  int dimension_;
  weald::Matrix to_points_, to_slopes_;
  weald::TensorProduct product_;
  std::vector<double> values_, slopes_, determinants_;
  std::vector<std::array<Point, 3>> tangents_;
};

/// Reverses the first direction of a grid with `n` values each way.
template <class Value>
void mirror(Value* grid, int n, int dimension) {
  for (Value* row = grid; row < grid + power(n, dimension); row += n) std::reverse(row, row + n);
}

}  // namespace

Trees shape_trees(Listing& listing) {
  Trees trees;
  const int dimension = trees.dimension = listing.dimension();
  const int corners = 1 << dimension;
  drop_repeats(listing, dimension);
  const std::vector<Element>& elements = listing.elements[dimension];
  for (const Element& element : elements)
    trees.order = std::max(trees.order, element.layout->order);

  const std::string objection =
      coarse::objection(static_cast<double>(elements.size()), dimension, trees.order, HUGE_VAL);
  if (!objection.empty()) listing.file.fail("its ", objection);

  const std::size_t nodes = power(trees.order + 1, dimension);
  trees.nodes.reserve(elements.size() * nodes);
  for (const Element& element : elements) {
    expect_distinct_corners(listing, element, corners);
    for (int corner = 0; corner < corners; ++corner) {
      trees.vertices.push_back(listing.nodes_of(element)[tree_corner(corner)]);
    }
    const std::vector<Point> grid = grid_of(listing, element, trees.order);
    trees.nodes.insert(trees.nodes.end(), grid.begin(), grid.end());
    trees.numbers.push_back(element.number);
  }
  if (dimension == 2) flatten(listing, trees);

  Handedness handedness(dimension, trees.order);
  for (std::size_t tree = 0; tree < elements.size(); ++tree) {
    if (!handedness.is_left_handed(&trees.nodes[tree * nodes], listing, elements[tree])) continue;
    mirror(&trees.nodes[tree * nodes], trees.order + 1, dimension);
    mirror(&trees.vertices[tree * corners], 2, dimension);
  }
  return trees;
}

}  // namespace mesh_file

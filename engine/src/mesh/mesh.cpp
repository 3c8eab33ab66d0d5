#include "mesh/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <weald/error.hpp>

#include "mesh/tree_nodes.hpp"

namespace weald::engine {
namespace {

NodeNumbering numbering_of(const Forest& forest, const Topology& topology, int rank, int degree) {
  if (forest.global_count() > topology.tree_count) return forest.number_nodes(degree);
  return number_tree_nodes(topology, forest.cuts(), rank, degree);
}

/// The numbering of degree 1 that lies within one of any degree.
NodeNumbering corners_of(const NodeNumbering& nodes, int dimension, int degree) {
  const int n = degree + 1;
  NodeNumbering corners;
  corners.hanging = nodes.hanging;
  std::vector<bool> is_corner(nodes.count);
  for (std::size_t first = 0; first < nodes.element_nodes.size(); first += power(n, dimension)) {
    for (int c = 0; c < 1 << dimension; ++c) {
      const int position = degree * ((c & 1) + n * (c >> 1 & 1) + n * n * (c >> 2));
      corners.element_nodes.push_back(nodes.element_nodes[first + position]);
      is_corner[corners.element_nodes.back()] = true;
    }
  }
  std::vector<std::int32_t> numbers(nodes.count);
  for (std::int32_t node = 0; node < nodes.count; ++node) {
    if (!is_corner[node]) continue;
    numbers[node] = corners.count++;
    if (node < nodes.owned) ++corners.owned;
  }
  for (std::int32_t& node : corners.element_nodes) node = numbers[node];
  for (const Sharer& sharer : nodes.sharers) {
    Sharer& kept = corners.sharers.emplace_back(Sharer{sharer.rank, {}});
    for (const std::int32_t node : sharer.nodes) {
      if (is_corner[node]) kept.nodes.push_back(numbers[node]);
    }
  }
  return corners;
}

/// An element that holds a shared node of any degree also holds a shared corner.
std::vector<bool> touches_halo(const NodeNumbering& corners, int dimension) {
  std::vector<bool> is_shared(corners.count);
  for (const Sharer& sharer : corners.sharers) {
    for (const std::int32_t node : sharer.nodes) is_shared[node] = true;
  }
  std::vector<bool> touches(corners.hanging.size());
  for (std::size_t slot = 0; slot < corners.element_nodes.size(); ++slot) {
    if (is_shared[corners.element_nodes[slot]]) touches[slot >> dimension] = true;
  }
  return touches;
}

double largest_magnitude(const std::vector<double>& values) {
  return std::abs(std::ranges::max(values, {}, [](double x) { return std::abs(x); }));
}

/// Is one coordinate, given at the nodes, a linear function of `points` but for round-off?
bool is_linear(const double* x, int dimension, const std::vector<double>& points, double scale) {
  const int n = static_cast<int>(points.size());
  for (int node = 0; node < power(n, dimension); ++node) {
    double linear = x[0];
    for (int d = 0, stride = 1; d < dimension; ++d, stride *= n) {
      linear += (x[(n - 1) * stride] - x[0]) * (1 + points[node / stride % n]) / 2;
    }
    if (std::abs(x[node] - linear) > 16 * std::numeric_limits<double>::epsilon() * scale) {
      return false;
    }
  }
  return true;
}

}  // namespace

Mesh::Mesh(const World& world, const CoarseMesh& coarse, Forest::Pointer forest, int degree,
           bool will_number_nodes)
    : world_(&world),
      coarse_(&coarse),
      forest_(std::move(forest)),
      degree_(degree),
      nodes_per_element_(power(degree + 1, coarse.dimension())),
      points_(gauss_lobatto(degree + 1).points),
      unclaimed_nodes_(will_number_nodes ? std::optional(numbering_of(*forest_, coarse.topology(),
                                                                      world.rank(), degree))
                                         : std::nullopt),
      corners_(unclaimed_nodes_ ? corners_of(*unclaimed_nodes_, dimension(), degree)
                                : numbering_of(*forest_, coarse.topology(), world.rank(), 1)),
      batches_(dimension(), forest_->leaves(), corners_.hanging,
               touches_halo(corners_, dimension())),
      is_affine_(element_count(), true),
      shapes_(element_count()) {
  for (int element = 0; element < element_count(); ++element) {
    for (int face = 0; face < 2 * dimension(); ++face) {
      const int boundary = coarse.boundary(leaf(element), face);
      if (boundary >= 0) boundary_faces_.push_back({element, face, boundary});
    }
  }
  world.together([&] {
    const HangingInterpolation interpolation(dimension(), degree);
    Sampler nodes = Sampler::of_nodes(dimension(), degree);
    for (int element = 0; element < element_count(); ++element) {
      if (!coarse.is_box(leaf(element).tree)) store_shape(element, interpolation, nodes);
    }
  });
}

// p4est takes as long for any degree, and on a mesh of many trees longer than all the rest.
NodeNumbering Mesh::number_nodes(int degree) const {
  std::optional<NodeNumbering> nodes;
  if (degree == degree_) nodes.swap(unclaimed_nodes_);
  if (nodes) return std::move(*nodes);
  return degree == 1 ? corners_
                     : numbering_of(*forest_, coarse_->topology(), world_->rank(), degree);
}

// Coordinates go through the same interpolation as any field, which closes the hanging faces.
void Mesh::store_shape(int element, const HangingInterpolation& interpolation, Sampler& nodes) {
  const std::size_t count = nodes_per_element_;
  std::vector<double>& shape = shapes_[element];
  shape.resize(dimension() * count);
  unresolved_coordinates(element, shape.data());
  const double scale = largest_magnitude(shape);
  for (int i = 0; i < dimension(); ++i) {
    interpolation.apply(hanging(element), &shape[i * count]);
    if (!is_linear(&shape[i * count], dimension(), points_, scale)) is_affine_[element] = false;
  }
  place(nodes, element);
  for (int node = 0; node < nodes.size(); ++node) {
    if (nodes.jacobian(node).determinant > 0) continue;
    throw Error(
        Fault::bad_input, coarse_->origin(), ": an element is flat or turned inside out at (",
        nodes.positions(0)[node], ", ", nodes.positions(1)[node],
        dimension() == 3 ? concat(", ", nodes.positions(2)[node]) : "", "). ",
        coarse_->has_map() ? "A map must keep the orientation, and must not fold the mesh."
                           : "Smooth the mesh there, or raise the degree to the mesh's order.");
  }
}

void Mesh::coordinates(int element, double* coordinates) const {
  if (shapes_[element].empty()) {
    coarse_->place(leaf(element), points_, coordinates);
  } else {
    std::ranges::copy(shapes_[element], coordinates);
  }
}

void Mesh::unresolved_coordinates(int element, double* coordinates) const {
  coarse_->place(leaf(element), points_, coordinates);
  if (!hanging(element).any()) return;
  const std::size_t count = nodes_per_element_;
  std::vector<double> parent(dimension() * count);
  coarse_->place(leaf(element).parent(), points_, parent.data());
  for (int node = 0; node < nodes_per_element_; ++node) {
    if (hanging(element).node_mask(node, degree_ + 1) == 0) continue;
    for (int i = 0; i < dimension(); ++i) coordinates[i * count + node] = parent[i * count + node];
  }
}

Jacobian Mesh::jacobian(int element) const {
  static const std::vector<double> ends{-1, 1};
  std::array<double, 24> corners{};
  const bool is_stored = !shapes_[element].empty();
  if (!is_stored) coarse_->place(leaf(element), ends, corners.data());
  const double* x = is_stored ? shapes_[element].data() : corners.data();
  const int n = is_stored ? degree_ + 1 : 2;
  std::array<Point, 3> tangents{};
  for (int i = 0; i < dimension(); ++i, x += power(n, dimension())) {
    for (int d = 0; d < dimension(); ++d) tangents[d][i] = (x[(n - 1) * power(n, d)] - x[0]) / 2;
  }
  return Jacobian::of_tangents(dimension(), tangents);
}

double curved_share(const CoarseMesh& coarse) {
  constexpr int samples = 256;
  const int dimension = coarse.dimension();
  const std::vector<double> points{-1, 0, 1};
  const int count = power(3, dimension);
  std::vector<double> shape(static_cast<std::size_t>(dimension) * count);
  int curved = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const std::int64_t tree = std::int64_t{sample} * coarse.topology().tree_count / samples;
    Leaf leaf{static_cast<std::int32_t>(tree), 6, {}};
    // Away from a tree's middle and its faces, where a map may be singular.
    for (int d = 0; d < dimension; ++d) leaf.index[d] = 5 + 16 * (sample >> 2 * d & 3);
    coarse.place(leaf, points, shape.data());
    const double scale = largest_magnitude(shape);
    bool is_affine = true;
    for (std::size_t first = 0; first < shape.size(); first += count) {
      is_affine = is_affine && is_linear(&shape[first], dimension, points, scale);
    }
    if (!is_affine) ++curved;
  }
  return static_cast<double>(curved) / samples;
}

std::vector<int> face_nodes(int dimension, int degree, int face) {
  const int n = degree + 1;
  std::vector<int> nodes;
  for (int node = 0; node < power(n, dimension); ++node) {
    if (node / power(n, face / 2) % n == (face % 2) * degree) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace weald::engine

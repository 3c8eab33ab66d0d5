#include "mesh/coarse_mesh.hpp"

#include <cmath>
#include <utility>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

/// From a leaf's coordinate in [-1, 1] to its tree's in [0, 1].
double in_tree(const Leaf& leaf, int direction, double point) {
  return (leaf.index[direction] + (1 + point) / 2) / (1 << leaf.level);
}

Point difference(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double length(const Point& a) { return std::hypot(a[0], a[1], a[2]); }

Point vector_product(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Point unit_cross(const Point& a, const Point& b) {
  const Point c = vector_product(a, b);
  return {c[0] / length(c), c[1] / length(c), c[2] / length(c)};
}

/// The points along each direction at which two faces are compared.
constexpr int samples = 4;

/// A grid of points on a tree's face, from its corner corners[0] towards corners[1] and corners[2].
std::vector<Point> sample_face(const CoarseMesh& mesh, std::int32_t tree, int face,
                               const std::array<int, 3>& corners) {
  const int dimension = mesh.dimension();
  const std::size_t count = power(samples, dimension);
  std::vector<double> coordinates(dimension * count);
  mesh.place({tree, 0, {}}, {-1, -0.44, 0.44, 1}, coordinates.data());
  const auto place_of = [&](int k) {
    const int corner = face_corner(face, corners[k]);
    return (corner & 1) + samples * ((corner >> 1 & 1) + samples * (corner >> 2));
  };
  std::vector<Point> points(count / samples);
  for (int k = 0; k < std::ssize(points); ++k) {
    int node = (samples - 1) * place_of(0) + k % samples * (place_of(1) - place_of(0));
    if (dimension == 3) node += k / samples * (place_of(2) - place_of(0));
    for (int i = 0; i < dimension; ++i) points[k][i] = coordinates[i * count + node];
  }
  return points;
}

/// The same points in a frame that moves with the face: no shift or turn changes them.
std::vector<Point> in_own_frame(std::vector<Point> points) {
  const Point origin = points[0];
  const Point along = difference(points[1], origin);
  const Point normal = unit_cross(
      along, points.size() > samples ? difference(points[samples], origin) : Point{0, 0, 1});
  const Point second = unit_cross(normal, along);
  const Point first = unit_cross(second, normal);
  for (Point& point : points) {
    const Point arm = difference(point, origin);
    point = {dot(arm, first), dot(arm, second), dot(arm, normal)};
  }
  return points;
}

/// Joined faces share their nodes, so a map may only shift or turn one against the other.
void expect_congruent(const CoarseMesh& mesh, const weald_periodic_pair& pair) {
  constexpr double tolerance = 5e-3;  // of the face's size: a file's own copies are not exact
  const std::vector<Point> first = sample_face(mesh, pair.trees[0], pair.faces[0], {0, 1, 2});
  const std::vector<Point> second = sample_face(
      mesh, pair.trees[1], pair.faces[1], {pair.corners[0], pair.corners[1], pair.corners[2]});
  const std::vector<Point> a = in_own_frame(first);
  const std::vector<Point> b = in_own_frame(second);
  double size = 0;
  double gap = 0;
  std::size_t worst = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    size = std::max(size, length(a[k]));
    const double apart = length(difference(a[k], b[k]));
    if (apart > gap) {
      gap = apart;
      worst = k;
    }
  }
  if (gap <= tolerance * size) return;
  const auto text = [&](const Point& p) {
    return concat('(', p[0], ", ", p[1], mesh.dimension() == 3 ? concat(", ", p[2]) : "", ')');
  };
  throw Error(Fault::bad_input, mesh.origin(), ": mesh.map gives two periodic faces different ",
              "shapes: laid on each other, they are ", gap, " apart where ", text(first[worst]),
              " is joined to ", text(second[worst]),
              ". Map both sides alike, or do not make them periodic.");
}

}  // namespace

CoarseMesh::CoarseMesh(const weald_trees& trees, Map map, std::string origin)
    : topology_(trees),
      order_(trees.order),
      nodes_(static_cast<std::size_t>(trees.count) * power(trees.order + 1, trees.dimension)),
      boundary_names_(trees.boundary_names, trees.boundary_names + trees.boundary_count),
      periodic_(trees.periodic, trees.periodic + trees.periodic_count),
      map_(std::move(map)),
      origin_(std::move(origin)) {
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    std::copy_n(trees.nodes + 3 * node, 3, nodes_[node].begin());
  }
  for (std::int32_t tree = 0; tree < trees.count; ++tree) {
    is_box_.push_back(!map_ && find_is_box(tree));
    for (int face = 0; face < 2 * dimension(); ++face) {
      const std::int32_t boundary = trees.boundaries[boundaries_.size()];
      const bool is_outer = topology_.is_boundary(tree, face);
      if (is_outer && (boundary < 0 || boundary >= trees.boundary_count)) {
        throw Error(Fault::defect, origin_, ": the mesh plugin gave no boundary for outer face ",
                    face, " of tree ", tree, ".");
      }
      boundaries_.push_back(is_outer ? boundary : -1);
    }
  }
  if (!map_) return;
  for (const weald_periodic_pair& pair : periodic_) expect_congruent(*this, pair);
}

Point CoarseMesh::chord(std::int32_t tree, int face, int from, int to) const {
  std::array<double, 24> corners{};
  place({tree, 0, {}}, {-1, 1}, corners.data());
  Point result{};
  for (int i = 0; i < dimension(); ++i) {
    const double* x = &corners[i << dimension()];
    result[i] = x[face_corner(face, to)] - x[face_corner(face, from)];
  }
  return result;
}

bool CoarseMesh::has_turned_pair() const {
  constexpr double largest_angle = 5e-3;
  for (const weald_periodic_pair& pair : periodic_) {
    for (int k = 1; k < dimension(); ++k) {
      const Point a = chord(pair.trees[0], pair.faces[0], 0, k);
      const Point b = chord(pair.trees[1], pair.faces[1], pair.corners[0], pair.corners[k]);
      if (length(vector_product(a, b)) > largest_angle * dot(a, b)) return true;
    }
  }
  return false;
}

int CoarseMesh::boundary(const Leaf& leaf, int face) const {
  if (!leaf.touches_tree_face(face)) return -1;
  return boundaries_[static_cast<std::size_t>(leaf.tree) * 2 * dimension() + face];
}

const Point* CoarseMesh::shape(std::int32_t tree) const {
  return &nodes_[static_cast<std::size_t>(tree) * power(order_ + 1, dimension())];
}

bool CoarseMesh::find_is_box(std::int32_t tree) const {
  if (order_ != 1) return false;
  const Point* corners = shape(tree);
  const int last = (1 << dimension()) - 1;
  for (int d = 0; d < dimension(); ++d) {
    if (corners[last][d] <= corners[0][d]) return false;
    for (int c = 0; c <= last; ++c) {
      if (corners[c][d] != corners[(c >> d & 1) != 0 ? last : 0][d]) return false;
    }
  }
  return true;
}

void CoarseMesh::place_in_box(const Leaf& leaf, const std::vector<double>& points,
                              double* coordinates) const {
  const int n = static_cast<int>(points.size());
  const int count = power(n, dimension());
  const Point* corners = shape(leaf.tree);
  for (int d = 0; d < dimension(); ++d, coordinates += count) {
    const int stride = power(n, d);
    for (int i = 0; i < n; ++i) {
      const double x = std::lerp(corners[0][d], corners[1 << d][d], in_tree(leaf, d, points[i]));
      std::fill_n(coordinates + i * stride, stride, x);
    }
    for (int done = n * stride; done < count; done *= 2) {
      std::copy_n(coordinates, std::min(done, count - done), coordinates + done);
    }
  }
}

void CoarseMesh::place(const Leaf& leaf, const std::vector<double>& points,
                       double* coordinates) const {
  if (is_box(leaf.tree)) {
    place_in_box(leaf, points, coordinates);
    return;
  }
  const std::vector<double> knots = equally_spaced(order_ + 1).points;
  std::array<Matrix, 3> matrices;
  for (int d = 0; d < dimension(); ++d) {
    std::vector<double> places = points;
    for (double& place : places) place = 2 * in_tree(leaf, d, place) - 1;
    matrices[d] = interpolation(knots, places);
  }
  const std::size_t count = power(static_cast<int>(points.size()), dimension());
  std::vector<double> values(power(order_ + 1, dimension()));
  TensorProduct product;
  for (int i = 0; i < dimension(); ++i) {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = shape(leaf.tree)[k][i];
    product.apply(dimension(), {&matrices[0], &matrices[1], &matrices[2]}, 0, values.data(),
                  coordinates + i * count);
  }
  if (map_) map_(count, coordinates);
}

}  // namespace weald::engine

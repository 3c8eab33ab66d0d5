// Geometry, values and gradients at a grid of points in one element, curved or not.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include <weald/basis.hpp>
#include <weald/point.hpp>
#include <weald/span.hpp>
#include <weald/tensor.hpp>

namespace weald {

/// The tensor product of some places along each of an element's directions, the first fastest. The
/// third has one place in two dimensions.
using Grid = std::array<Span<const double>, 3>;

/// How an element's map stretches space at one point.
struct Jacobian {
  /// Row d is the determinant times the gradient of the element's coordinate d.
  std::array<Point, 3> cofactors;
  double determinant;

  /// From the derivatives of the position along each of the element's directions.
  static Jacobian of_tangents(int dimension, std::array<Point, 3> tangents) {
    if (dimension == 2) tangents[2] = {0, 0, 1};
    Jacobian jacobian{};
    for (int d = 0; d < 3; ++d) {
      const Point& a = tangents[(d + 1) % 3];
      const Point& b = tangents[(d + 2) % 3];
      jacobian.cofactors[d] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                               a[0] * b[1] - a[1] * b[0]};
      jacobian.determinant += tangents[0][d] * jacobian.cofactors[0][d];
    }
    return jacobian;
  }
};

/// Make one, and move it from element to element with Mesh::place().
class Sampler {
public:
  /// The tensor product of one rule over the element.
  static Sampler of_volume(int dimension, int degree, const Rule& rule) {
    return {dimension, degree, {rule, rule, rule}, -1};
  }

  /// The element's own nodes.
  static Sampler of_nodes(int dimension, int degree) {
    return of_volume(dimension, degree, gauss_lobatto(degree + 1));
  }

  static Sampler of_face(int dimension, int degree, const Rule& rule, int face) {
    std::array<Rule, 3> rules{rule, rule, rule};
    rules[face / 2] = {{face % 2 == 0 ? -1.0 : 1.0}, {1.0}};
    return {dimension, degree, rules, face};
  }

  /// One sampler for the nodes of each face.
  static std::vector<Sampler> of_face_nodes(int dimension, int degree) {
    std::vector<Sampler> faces;
    faces.reserve(6);
    for (int face = 0; face < 2 * dimension; ++face) {
      faces.push_back(of_face(dimension, degree, gauss_lobatto(degree + 1), face));
    }
    return faces;
  }

  /// A single place, in the element's own coordinates.
  static Sampler of_point(int dimension, int degree, const Point& place) {
    return {dimension, degree, {{{{place[0]}, {1}}, {{place[1]}, {1}}, {{place[2]}, {1}}}}, -1};
  }

  /// Any places, which have no weights.
  static Sampler of_grid(int dimension, int degree, const Grid& grid) {
    std::array<Rule, 3> rules;
    for (int d = 0; d < dimension; ++d) {
      rules[d] = {{grid[d].begin(), grid[d].end()}, std::vector<double>(grid[d].size())};
    }
    return {dimension, degree, rules, -1};
  }

  /// Its points in the element's own coordinates.
  Grid grid() const { return {places_[0], places_[1], places_[2]}; }
  int dimension() const { return dimension_; }
  int size() const { return size_; }
  bool is_on_face() const { return face_ >= 0; }

  /// Coordinate `i` of every point. It is zero for i = 2 in two dimensions.
  const double* positions(int i) const { return &positions_[i * size_]; }
  /// Component `i` of the outward unit normal, on a face.
  const double* normals(int i) const { return &normals_[i * size_]; }
  /// The volume, or on a face the area, that each point stands for.
  const double* weights() const { return weights_.data(); }
  const Jacobian& jacobian(int point) const { return jacobians_[is_affine_ ? 0 : point]; }

  /// The positions, moved towards the element's middle by a little more than round-off. A function
  /// that jumps at a face then takes this element's side.
  void inner_positions(int i, double* output) const {
    if (i >= dimension_) {
      std::fill_n(output, size_, 0.0);
      return;
    }
    const double* nodes = &coordinates_[i * node_count_];
    const auto [low, high] = std::minmax_element(nodes, nodes + node_count_);
    const double middle = (*low + *high) / 2;
    const double reach = std::max(std::abs(*low), std::abs(*high)) / (*high - *low) + 1;
    const double pull = 64 * std::numeric_limits<double>::epsilon() * reach;
    for (int q = 0; q < size_; ++q) output[q] = positions(i)[q] + pull * (middle - positions(i)[q]);
  }

  /// From one component's values at the element's nodes to those at the points.
  void interpolate(const double* nodal, double* output) {
    product_.apply(dimension_, along(values_, -1, slopes_), nodes_, nodal, output);
  }

  /// The transpose of interpolate().
  void interpolate_transposed(const double* input, double* nodal) {
    product_.apply(dimension_, along(values_back_, -1, slopes_back_), nodes_, input, nodal);
  }

  /// The physical gradient at the points: [direction][point].
  void gradient(const double* nodal, double* output) {
    for (int d = 0; d < dimension_; ++d) differentiate(d, nodal, output + d * size_);
    for (int q = 0; q < size_; ++q) {
      const Jacobian& map = jacobian(q);
      Point sum{};
      for (int d = 0; d < dimension_; ++d) {
        const double slope = output[d * size_ + q] / map.determinant;
        for (int i = 0; i < 3; ++i) sum[i] += map.cofactors[d][i] * slope;
      }
      for (int i = 0; i < dimension_; ++i) output[i * size_ + q] = sum[i];
    }
  }

  /// Adds the transpose of gradient(): the sum over points of `input` dotted with the gradient of
  /// each basis function.
  void add_gradient_transposed(const double* input, double* nodal) {
    for (int d = 0; d < dimension_; ++d) {
      for (int q = 0; q < size_; ++q) {
        const Jacobian& map = jacobian(q);
        double sum = 0;
        for (int i = 0; i < dimension_; ++i) sum += map.cofactors[d][i] * input[i * size_ + q];
        tangents_[q] = sum / map.determinant;
      }
      product_.apply(dimension_, along(values_back_, d, slopes_back_), nodes_, tangents_.data(),
                     nodal_.data());
      for (int node = 0; node < node_count_; ++node) nodal[node] += nodal_[node];
    }
  }

  /// Where to write the next element's coordinates, [direction][node], before update().
  double* node_coordinates() { return coordinates_.data(); }

  void update(bool is_affine) {
    is_affine_ = is_affine;
    const bool is_nodal = is_nodal_[0] && is_nodal_[1];
    for (int i = 0; i < dimension_; ++i) {
      if (is_affine && !is_nodal && !is_on_face() && size_ > 0) {
        find_affine_positions(&coordinates_[i * node_count_], &positions_[i * size_]);
      } else {
        interpolate(&coordinates_[i * node_count_], &positions_[i * size_]);
      }
    }
    if (is_affine) {
      find_constant_jacobian();
    } else {
      find_jacobians();
    }
    if (is_affine && !is_on_face()) {
      const double determinant = jacobians_[0].determinant;
      std::transform(rule_weights_.begin(), rule_weights_.end(), weights_.begin(),
                     [determinant](double weight) { return weight * determinant; });
      return;
    }
    for (int q = 0; q < size_; ++q) {
      weights_[q] = rule_weights_[q] * (is_on_face() ? find_normal(q) : jacobian(q).determinant);
    }
  }

private:
  using Matrices = std::array<Matrix, 3>;

  Sampler(int dimension, int degree, const std::array<Rule, 3>& rules, int face)
      : dimension_(dimension),
        nodes_(degree + 1),
        node_count_(power(nodes_, dimension)),
        face_(face),
        rule_weights_{1} {
    const std::vector<double> nodes = gauss_lobatto(nodes_).points;
    for (int d = 0; d < dimension; ++d) {
      places_[d] = rules[d].points;
      is_nodal_[d] = rules[d].points == nodes;
      values_[d] = interpolation(nodes, rules[d].points);
      slopes_[d] = values_[d] * differentiation(nodes);
      values_back_[d] = values_[d].transposed();
      slopes_back_[d] = slopes_[d].transposed();
      std::vector<double> weights;
      for (const double outer : rules[d].weights) {
        for (const double inner : rule_weights_) weights.push_back(outer * inner);
      }
      rule_weights_ = weights;
    }
    const std::size_t count = rule_weights_.size();
    size_ = static_cast<int>(count);
    nodal_.resize(node_count_);
    coordinates_.resize(nodal_.size() * dimension);
    positions_.resize(3 * count);
    normals_.resize(3 * count);
    tangents_.resize(9 * count);
    weights_.resize(count);
    jacobians_.resize(count);
  }

  /// `values` in every direction, but `slopes` in direction `derived`.
  std::array<const Matrix*, 3> along(const Matrices& values, int derived,
                                     const Matrices& slopes) const {
    std::array<const Matrix*, 3> matrices{};
    for (int d = 0; d < dimension_; ++d) {
      if (!is_nodal_[d]) matrices[d] = &values[d];
      if (d == derived) matrices[d] = &slopes[d];
    }
    return matrices;
  }

  void differentiate(int direction, const double* nodal, double* output) {
    product_.apply(dimension_, along(values_, direction, slopes_), nodes_, nodal, output);
  }

  /// One coordinate. Each direction repeats what those before it have written, with an offset.
  void find_affine_positions(const double* nodal, double* output) const {
    output[0] = nodal[0];
    std::size_t count = 1;
    for (int d = 0; d < dimension_; ++d) {
      const double half = (nodal[(nodes_ - 1) * power(nodes_, d)] - nodal[0]) / 2;
      for (std::size_t copy = places_[d].size(); copy-- > 0;) {
        const double offset = half * (places_[d][copy] + 1);
        for (std::size_t q = 0; q < count; ++q) output[copy * count + q] = output[q] + offset;
      }
      count *= places_[d].size();
    }
  }

  void find_constant_jacobian() {
    std::array<Point, 3> tangents{};
    for (int i = 0; i < dimension_; ++i) {
      const double* x = &coordinates_[i * node_count_];
      for (int d = 0; d < dimension_; ++d) {
        tangents[d][i] = (x[(nodes_ - 1) * power(nodes_, d)] - x[0]) / 2;
      }
    }
    jacobians_[0] = Jacobian::of_tangents(dimension_, tangents);
  }

  void find_jacobians() {
    for (int i = 0; i < dimension_; ++i) {
      // Differences keep their digits where a small element lies far from the origin.
      const double* x = &coordinates_[i * node_count_];
      for (int node = 0; node < node_count_; ++node) nodal_[node] = x[node] - x[0];
      for (int d = 0; d < dimension_; ++d) {
        differentiate(d, nodal_.data(), &tangents_[(3 * d + i) * size_]);
      }
    }
    for (int q = 0; q < size_; ++q) {
      std::array<Point, 3> tangents{};
      for (int d = 0; d < dimension_; ++d) {
        for (int i = 0; i < dimension_; ++i) tangents[d][i] = tangents_[(3 * d + i) * size_ + q];
      }
      jacobians_[q] = Jacobian::of_tangents(dimension_, tangents);
    }
  }

  /// Returns the area for each unit of the reference face's.
  double find_normal(int q) {
    const Point& across = jacobian(q).cofactors[face_ / 2];
    const double area = std::hypot(across[0], across[1], across[2]);
    const double outward = face_ % 2 == 0 ? -1 : 1;
    for (int i = 0; i < 3; ++i) normals_[i * size_ + q] = outward * across[i] / area;
    return area;
  }

  int dimension_;
  int nodes_;
  int node_count_;
  int face_;
  int size_ = 0;
  bool is_affine_ = false;
  std::array<std::vector<double>, 3> places_{{{0.0}, {0.0}, {0.0}}};
  std::array<bool, 3> is_nodal_{};
  Matrices values_, slopes_, values_back_, slopes_back_;
  std::vector<double> rule_weights_, coordinates_, positions_, normals_, weights_;
  std::vector<Jacobian> jacobians_;
  std::vector<double> tangents_, nodal_;
  TensorProduct product_;
};

}  // namespace weald

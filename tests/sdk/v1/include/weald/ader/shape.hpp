// The metric terms J dxi_d/dx_i of one curved element.
//
// They are polynomials of twice the degree, and free of divergence. Interpolating them would lose
// that, and the curl form restores it only on conforming faces. Here they are sampled exactly, and
// then projected or averaged. Every integral that the scheme takes of them is then exact, so that a
// uniform stream stays uniform across hanging faces too, in the polynomials and on sub-cells.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>

#include <weald/ader/reference.hpp>
#include <weald/mesh.hpp>

namespace weald::ader {

/// Stands for a part of a face that is not divided.
inline constexpr int whole_face = -1;

/// Make one for each thread, and move it from element to element.
class Shape {
public:
  [[gnu::cold]] Shape(const Mesh& mesh, const Reference& reference)
      : mesh_(mesh),
        reference_(reference),
        dimension_(reference.dimension),
        count_(power(reference.samples.size(), dimension_)),
        coordinates_(dimension_ * reference.nodes) {
    const std::vector<double> lobatto = gauss_lobatto(reference.n).points;
    const std::vector<double>& points = reference.samples.points;
    to_samples_ = Sweep(interpolation(lobatto, points));
    slopes_at_samples_ = Sweep(to_samples_.matrix() * differentiation(lobatto));
    slopes_at_nodes_ = Sweep(reference.from_lobatto.matrix() * differentiation(lobatto));
    for (int end = 0; end < 2; ++end) ends_[end] = Sweep(interpolation(points, {2.0 * end - 1}));
  }

  void move_to(int element) {
    mesh_.coordinates(element, coordinates_);
    // Differences keep their digits where a small element lies far from the origin.
    for (int i = 0; i < dimension_; ++i) {
      double* x = coordinates_ + i * reference_.nodes;
      for (int node = reference_.nodes - 1; node >= 0; --node) x[node] -= x[0];
    }
    is_sampled_ = false;
  }

  /// Of an affine element.
  Jacobian constant_jacobian() const {
    std::array<Point, 3> tangents{};
    for (int i = 0; i < dimension_; ++i) {
      for (int d = 0; d < dimension_; ++d) {
        tangents[d][i] =
            coordinates_[i * reference_.nodes + reference_.degree * reference_.stride(d)] / 2;
      }
    }
    return Jacobian::of_tangents(dimension_, tangents);
  }

  /// Writes J at the Gauss nodes.
  void determinants(double* output) {
    find_tangents(reference_.from_lobatto, slopes_at_nodes_, reference_.nodes);
    for (int node = 0; node < reference_.nodes; ++node) {
      output[node] = jacobian(node, reference_.nodes).determinant;
    }
  }

  /// Writes [i][point] of the terms of direction `d`, which `sweeps` take from the samples.
  void terms(int d, const Sweeps& sweeps, double* output) {
    if (!is_sampled_) sample();
    product_.apply(dimension_, sweeps, dimension_, samples_ + d * dimension_ * count_, output);
  }

  /// Writes [i][point] of the outward normal times the area, on a part of a face or the whole.
  void normals(const FaceGrid& grid, int face, int part, double* output) {
    Sweeps sweeps{};
    for (int d = 0, along = 0; d < dimension_; ++d) {
      sweeps[d] = d == face / 2 ? &ends_[face % 2]
                                : &grid.from_samples[part == whole_face ? 2 : part >> along++ & 1];
    }
    terms(face / 2, sweeps, output);
    const int count = dimension_ * power(grid.count, dimension_ - 1);
    for (int k = 0; k < count && face % 2 == 0; ++k) output[k] = -output[k];
  }

private:
  void find_tangents(const Sweep& values, const Sweep& slopes, int count) {
    tangents_.reserve(dimension_ * dimension_ * count);
    for (int d = 0; d < dimension_; ++d) {
      Sweeps sweeps{&values, &values, &values};
      sweeps[d] = &slopes;
      product_.apply(dimension_, sweeps, dimension_, coordinates_,
                     tangents_ + d * dimension_ * count);
    }
  }

  Jacobian jacobian(int point, int count) const {
    std::array<Point, 3> tangents{};
    for (int d = 0; d < dimension_; ++d) {
      for (int i = 0; i < dimension_; ++i) {
        tangents[d][i] = tangents_[(d * dimension_ + i) * count + point];
      }
    }
    return Jacobian::of_tangents(dimension_, tangents);
  }

  void sample() {
    find_tangents(to_samples_, slopes_at_samples_, count_);
    samples_.reserve(dimension_ * dimension_ * count_);
    for (int point = 0; point < count_; ++point) {
      const Jacobian map = jacobian(point, count_);
      for (int d = 0; d < dimension_; ++d) {
        for (int i = 0; i < dimension_; ++i) {
          samples_[(d * dimension_ + i) * count_ + point] = map.cofactors[d][i];
        }
      }
    }
    is_sampled_ = true;
  }

  Mesh mesh_;
  const Reference& reference_;
  int dimension_;
  int count_;  // of the samples
  bool is_sampled_ = false;
  Sweep to_samples_, slopes_at_samples_, slopes_at_nodes_;
  std::array<Sweep, 2> ends_;
  Buffer coordinates_, tangents_, samples_;
  Product product_;
};

}  // namespace weald::ader

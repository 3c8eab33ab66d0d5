// The reference element of ADER-DG: Gauss nodes on [-1, 1]^dimension, the first direction fastest.
//
// Internal: it may change in any release.
#pragma once

#include <array>
#include <vector>

#include <weald/ader/sweep.hpp>

namespace weald::ader {

inline constexpr int highest_degree = 9;

/// The longest stable step of upwind advection, in elements crossed, by von Neumann's analysis. It
/// falls faster than 1 / (2 degree + 1).
inline double stable_step(int degree) {
  constexpr std::array<double, highest_degree> steps{0.333,  0.170,  0.103,  0.069, 0.050,
                                                     0.0375, 0.0293, 0.0234, 0.0192};
  return steps.at(degree - 1);
}

/// Even so, the same analysis has some modes growing by this much a step, at 0.9 of that length.
inline double weak_growth(int degree) {
  constexpr std::array<double, highest_degree> rates{0, 0, 0, 4e-6, 4e-5, 9e-5, 1e-4, 6e-5, 1e-8};
  return rates.at(degree - 1);
}

/// The points of the lower or the upper half of [-1, 1].
inline std::vector<double> in_half(std::vector<double> points, int half) {
  for (double& point : points) point = (point + 2 * half - 1) / 2;
  return points;
}

/// From values at the points of `samples`, which stand for a `share` of the interval, to their part
/// of the L2 projection onto the Gauss `nodes`.
inline Matrix projection(const Rule& samples, const Rule& nodes, double share = 1) {
  Matrix matrix = interpolation(nodes.points, samples.points).transposed();
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.columns(); ++j) {
      matrix(i, j) *= share * samples.weights[j] / nodes.weights[i];
    }
  }
  return matrix;
}

/// How the values on a face, `count` each way, pass to its halves and back.
struct FaceGrid {
  int count = 0;
  std::array<Sweep, 2> to_half;
  std::array<Sweep, 2> from_half;  ///< the two add up, and keep the integral
  /// From the exact samples of a Shape, on the lower half, the upper half, or the whole.
  std::array<Sweep, 3> from_samples;

  /// `reduction` takes samples at `points` to the grid.
  void sample_by(const Matrix& reduction, const std::vector<double>& points) {
    for (int half = 0; half < 2; ++half) {
      from_samples[half] = Sweep(reduction * interpolation(points, in_half(points, half)));
    }
    from_samples[2] = Sweep(reduction);
  }
};

struct Reference {
  [[gnu::cold]] Reference(int dimension, int degree)
      : dimension(dimension),
        degree(degree),
        n(degree + 1),
        nodes(power(n, dimension)),
        face_nodes(nodes / n),
        rule(gauss(n)),
        samples(gauss(2 * degree + 1)),
        derivative(differentiation(rule.points)),
        ends(interpolation(rule.points, {-1, 1})),
        from_lobatto(interpolation(gauss_lobatto(n).points, rule.points)),
        to_lobatto(interpolation(rule.points, gauss_lobatto(n).points)),
        weights(nodes, 1) {
    Matrix weak_matrix(n, n);
    Matrix lift_matrix(n, 2);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        weak_matrix(i, j) = derivative.matrix()(j, i) * rule.weights[j] / rule.weights[i];
      }
      for (int end = 0; end < 2; ++end) {
        lift_matrix(i, end) = ends.matrix()(end, i) / rule.weights[i];
      }
    }
    weak = Sweep(weak_matrix);
    lift = Sweep(lift_matrix);
    for (int node = 0; node < nodes; ++node) {
      for (int d = 0; d < dimension; ++d) weights[node] *= rule.weights[node / stride(d) % n];
    }
    face.count = n;
    for (int half = 0; half < 2; ++half) {
      const Rule part{in_half(rule.points, half), rule.weights};
      face.to_half[half] = Sweep(interpolation(rule.points, part.points));
      face.from_half[half] = Sweep(projection(part, rule, 0.5));
    }
    face.sample_by(projection(samples, rule), samples.points);
  }

  /// Between neighbouring nodes in direction `d`.
  int stride(int d) const { return d == 0 ? 1 : d == 1 ? n : n * n; }

  int dimension;
  int degree;
  int n;  ///< nodes each way
  int nodes;
  int face_nodes;
  Rule rule;
  Rule samples;  ///< enough points to hold an element's metric terms exactly
  Sweep derivative;
  Sweep weak;  ///< the integral of a value times each basis function's slope, over the mass
  Sweep ends;  ///< to the values at -1 and at 1
  Sweep lift;  ///< from fluxes out of both ends to the nodes, over the mass
  Sweep from_lobatto, to_lobatto;
  std::vector<double> weights;  ///< of each node
  FaceGrid face;
};

}  // namespace weald::ader

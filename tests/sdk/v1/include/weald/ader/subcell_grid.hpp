// The 2 degree + 1 equal sub-cells each way of a limited element: the most on which finite volumes
// are stable with the polynomials' step.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <weald/ader/reference.hpp>

namespace weald::ader {

/// The midpoint rule of `count` equal parts.
inline Rule middles_of(int count) {
  Rule rule{{}, std::vector<double>(count, 2.0 / count)};
  for (int k = 0; k < count; ++k) rule.points.push_back((2.0 * k + 1 - count) / count);
  return rule;
}

/// From a polynomial's values at `points` to its means over `count` equal parts.
[[gnu::cold]] inline Matrix averaging(const std::vector<double>& points, int count) {
  const Rule rule = gauss(static_cast<int>(points.size()));
  Matrix matrix(count, rule.size());
  for (int k = 0; k < count; ++k) {
    std::vector<double> places = rule.points;
    for (double& place : places) place = (place + 2 * k + 1 - count) / count;
    const Matrix values = interpolation(points, places);
    for (int g = 0; g < rule.size(); ++g) {
      for (int j = 0; j < rule.size(); ++j) matrix(k, j) += rule.weights[g] / 2 * values(g, j);
    }
  }
  return matrix;
}

/// The share of each of `to` cells, which span [low, high], that each of `from` cells, which span
/// [0, 1], covers.
[[gnu::cold]] inline Matrix overlap(int from, int to, double low, double high) {
  Matrix matrix(to, from);
  const double width = (high - low) * from;  // in units of 1 / (from to), which are exact
  for (int i = 0; i < to; ++i) {
    const double start = low * from * to + i * width;
    for (int j = 0; j < from; ++j) {
      const double shared =
          std::min<double>(start + width, (j + 1) * to) - std::max<double>(start, j * to);
      matrix(i, j) = std::max(shared, 0.0) / width;
    }
  }
  return matrix;
}

/// The least-squares inverse of a tall matrix that is well conditioned.
[[gnu::cold]] inline Matrix least_squares(const Matrix& tall) {
  Matrix inverse = tall.transposed();
  Matrix normal = inverse * tall;
  for (int pivot = 0; pivot < normal.rows(); ++pivot) {
    for (int row = 0; row < normal.rows(); ++row) {
      const double factor = (normal(row, pivot) - (row == pivot ? 1 : 0)) / normal(pivot, pivot);
      for (Matrix* matrix : {&normal, &inverse}) {
        for (int j = 0; j < matrix->columns(); ++j)
          (*matrix)(row, j) -= factor * (*matrix)(pivot, j);
      }
    }
  }
  return inverse;
}

struct SubcellGrid {
  [[gnu::cold]] explicit SubcellGrid(const Reference& reference)
      : m(2 * reference.degree + 1),
        cells(power(m, reference.dimension)),
        face_cells(cells / m),
        average(averaging(reference.rule.points, m)),
        fit(least_squares(average.matrix())) {
    for (int end = 0; end < 2; ++end) {
      Matrix row(1, reference.n);
      for (int j = 0; j < reference.n; ++j) row(0, j) = average.matrix()(end * (m - 1), j);
      average_at_end[end] = Sweep(row);
      face.to_half[end] = Sweep(overlap(m, m, end / 2.0, (end + 1) / 2.0));
      face.from_half[end] = Sweep(overlap(m, m, -end, 2 - end));
    }
    face.count = m;
    face.sample_by(averaging(reference.samples.points, m), reference.samples.points);
    for (int side = 0; side < 2 * reference.dimension; ++side) {
      for (int cell = 0; cell < cells; ++cell) {
        if (cell / power(m, side / 2) % m == side % 2 * (m - 1)) layers[side].push_back(cell);
      }
    }
  }

  int m;  ///< cells each way
  int cells;
  int face_cells;
  Sweep average;  ///< from the nodes
  Sweep fit;      ///< to the nodes: undoes `average`, and keeps the mean
  std::array<Sweep, 2> average_at_end;
  FaceGrid face;
  std::array<std::vector<int>, 6> layers;  ///< the cells at each face, in the face's order
};

}  // namespace weald::ader

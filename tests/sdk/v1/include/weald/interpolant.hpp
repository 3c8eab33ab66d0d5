// An element's polynomials at one place. Unlike a Sampler it allocates nothing as it moves, so it
// suits places that form no grid.
#pragma once

#include <array>
#include <vector>

#include <weald/basis.hpp>
#include <weald/sampler.hpp>

namespace weald {

class Interpolant {
public:
  struct Linearised {
    double value = 0;
    Point gradient{};  ///< in the element's own coordinates
  };

  Interpolant(int dimension, int degree)
      : dimension_(dimension),
        count_(degree + 1),
        layers_(dimension == 3 ? count_ : 1),
        nodes_(gauss_lobatto(count_).points) {
    for (int j = 0; j < count_; ++j) {
      scales_[j] = 1;
      for (int k = 0; k < count_; ++k) scales_[j] /= k == j ? 1 : nodes_[j] - nodes_[k];
    }
    values_[2][0] = 1;
  }

  const std::vector<double>& nodes() const { return nodes_; }

  /// Each Lagrange polynomial is the product of the factors before its node and those after it.
  void move_to(const Point& place) {
    for (int d = 0; d < dimension_; ++d) {
      Product before;
      for (int j = 0; j < count_; before.times(place[d] - nodes_[j++])) {
        values_[d][j] = scales_[j] * before.value;
        slopes_[d][j] = scales_[j] * before.slope;
      }
      Product after;
      for (int j = count_ - 1; j >= 0; after.times(place[d] - nodes_[j--])) {
        slopes_[d][j] = slopes_[d][j] * after.value + values_[d][j] * after.slope;
        values_[d][j] *= after.value;
      }
    }
  }

  double value(const double* nodal) const {
    double sum = 0;
    for (int k = 0; k < layers_; ++k) {
      for (int j = 0; j < count_; ++j, nodal += count_) {
        sum += values_[2][k] * values_[1][j] * along_row(values_[0], nodal);
      }
    }
    return sum;
  }

  Linearised linearise(const double* nodal) const {
    Linearised sum;
    for (int k = 0; k < layers_; ++k) {
      for (int j = 0; j < count_; ++j, nodal += count_) {
        const double row = along_row(values_[0], nodal);
        sum.value += values_[2][k] * values_[1][j] * row;
        sum.gradient[0] += values_[2][k] * values_[1][j] * along_row(slopes_[0], nodal);
        sum.gradient[1] += values_[2][k] * slopes_[1][j] * row;
        sum.gradient[2] += slopes_[2][k] * values_[1][j] * row;
      }
    }
    return sum;
  }

  /// The transpose of value().
  void add_transposed(double weight, double* nodal) const {
    for (int k = 0; k < layers_; ++k) {
      for (int j = 0; j < count_; ++j, nodal += count_) {
        const double row = weight * values_[2][k] * values_[1][j];
        for (int i = 0; i < count_; ++i) nodal[i] += row * values_[0][i];
      }
    }
  }

private:
  using Weights = std::array<double, max_degree + 1>;

  /// Of factors x - node, with its derivative.
  struct Product {
    double value = 1;
    double slope = 0;

    void times(double factor) {
      slope = slope * factor + value;
      value *= factor;
    }
  };

  double along_row(const Weights& weights, const double* row) const {
    double sum = 0;
    for (int i = 0; i < count_; ++i) sum += weights[i] * row[i];
    return sum;
  }

  int dimension_;
  int count_;
  int layers_;
  std::vector<double> nodes_;
  Weights scales_{};
  std::array<Weights, 3> values_{};
  std::array<Weights, 3> slopes_{};
};

}  // namespace weald

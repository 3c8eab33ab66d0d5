// Polynomials on [-1, 1]: quadrature rules, and the matrices of a Lagrange basis.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace weald {

inline constexpr int max_degree = 11;
inline constexpr double pi = 3.141592653589793238462643383279502884;

constexpr int power(int base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

/// Small, dense and stored by rows.
class Matrix {
public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows), columns_(columns), values_(static_cast<std::size_t>(rows) * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  double& operator()(int row, int column) { return values_[row * columns_ + column]; }
  double operator()(int row, int column) const { return values_[row * columns_ + column]; }

  Matrix transposed() const {
    Matrix result(columns_, rows_);
    for (int i = 0; i < rows_; ++i) {
      for (int j = 0; j < columns_; ++j) result(j, i) = (*this)(i, j);
    }
    return result;
  }

  Matrix operator*(const Matrix& right) const {
    Matrix result(rows_, right.columns_);
    for (int i = 0; i < rows_; ++i) {
      for (int k = 0; k < columns_; ++k) {
        for (int j = 0; j < right.columns_; ++j) result(i, j) += (*this)(i, k) * right(k, j);
      }
    }
    return result;
  }

private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

struct Rule {
  std::vector<double> points;
  std::vector<double> weights;

  int size() const { return static_cast<int>(points.size()); }
};

/// The Legendre polynomial P_n at x, and its derivative.
template <class Real>
std::pair<Real, Real> legendre(int n, Real x) {
  Real previous = 0;
  Real value = 1;
  Real slope = 0;
  for (int k = 1; k <= n; ++k) {
    slope = k * value + x * slope;
    previous = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * previous) / k);
  }
  return {value, slope};
}

namespace detail {

/// A rule that is exactly symmetric, from `node(i)`, the point and weight i of its lower half.
template <class Node>
Rule symmetric_rule(int count, Node node) {
  Rule rule{std::vector<double>(count), std::vector<double>(count)};
  for (int i = 0; 2 * i < count; ++i) {
    const auto [point, weight] = node(i);
    rule.points[i] = static_cast<double>(point);
    rule.points[count - 1 - i] = 2 * i + 1 == count ? 0 : -rule.points[i];
    rule.weights[i] = rule.weights[count - 1 - i] = static_cast<double>(weight);
  }
  return rule;
}

inline constexpr int newton_steps = 8;

}  // namespace detail

/// Exact to degree 2 count - 1.
inline Rule gauss(int count) {
  return detail::symmetric_rule(count, [&](int i) {
    long double x = -std::cos(pi * (i + 0.75) / (count + 0.5));
    for (int step = 0; step < detail::newton_steps; ++step) {
      const auto [value, slope] = legendre(count, x);
      x -= value / slope;
    }
    const long double slope = legendre(count, x).second;
    return std::pair(x, 2 / ((1 - x * x) * slope * slope));
  });
}

/// Includes both ends, and is exact to degree 2 count - 3.
inline Rule gauss_lobatto(int count) {
  const int n = count - 1;
  return detail::symmetric_rule(count, [&](int i) {
    long double x = -std::cos(pi * i / n);
    // The points are the roots of (1 - x^2) P_n', whose derivative is -n (n + 1) P_n.
    for (int step = 0; step < detail::newton_steps; ++step) {
      const auto [value, slope] = legendre(n, x);
      x += (1 - x * x) * slope / (n * count * value);
    }
    const long double value = legendre(n, x).first;
    return std::pair(x, 2 / (n * count * value * value));
  });
}

/// Includes both ends, with the trapezoidal rule's weights.
inline Rule equally_spaced(int count) {
  const double spacing = 2.0 / (count - 1);
  return detail::symmetric_rule(
      count, [&](int i) { return std::pair(i * spacing - 1, i == 0 ? spacing / 2 : spacing); });
}

/// A rule in each of `parts` equal parts of the interval.
inline Rule repeated(const Rule& rule, int parts) {
  Rule result;
  for (int part = 0; part < parts; ++part) {
    for (int i = 0; i < rule.size(); ++i) {
      result.points.push_back((2 * part + 1 - parts + rule.points[i]) / parts);
      result.weights.push_back(rule.weights[i] / parts);
    }
  }
  return result;
}

/// From a polynomial's values at `nodes` to those at `points`. Exact where a point is a node.
inline Matrix interpolation(const std::vector<double>& nodes, const std::vector<double>& points) {
  Matrix matrix(static_cast<int>(points.size()), static_cast<int>(nodes.size()));
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.columns(); ++j) {
      double product = 1;
      for (int k = 0; k < matrix.columns(); ++k) {
        if (k != j) product *= (points[i] - nodes[k]) / (nodes[j] - nodes[k]);
      }
      matrix(i, j) = product;
    }
  }
  return matrix;
}

/// From a polynomial's values at `nodes` to its derivative there.
inline Matrix differentiation(const std::vector<double>& nodes) {
  const int count = static_cast<int>(nodes.size());
  std::vector<long double> products(count, 1);
  for (int j = 0; j < count; ++j) {
    for (int k = 0; k < count; ++k) {
      if (k != j) products[j] *= static_cast<long double>(nodes[j]) - nodes[k];
    }
  }
  Matrix matrix(count, count);
  for (int i = 0; i < count; ++i) {
    long double sum = 0;
    for (int j = 0; j < count; ++j) {
      if (j == i) continue;
      const long double entry =
          products[i] / (products[j] * (static_cast<long double>(nodes[i]) - nodes[j]));
      matrix(i, j) = static_cast<double>(entry);
      sum += entry;
    }
    matrix(i, i) = static_cast<double>(-sum);
  }
  return matrix;
}

}  // namespace weald

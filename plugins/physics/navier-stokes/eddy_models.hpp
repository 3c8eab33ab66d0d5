// The eddy viscosity at one node, or at one in each SIMD lane, from the velocity's gradient there:
// Vreman's (2004), and WALE (Nicoud and Ducros 1999).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <weald/batches.hpp>

namespace navier_stokes::eddy_models {

using V = weald::Batch::Values;

struct Model {
  bool is_wale;
  double constant;
  double width;  ///< of the filter, on the reference element
};

template <class T, int Dim>
using Tensor = std::array<std::array<T, Dim>, Dim>;

/// Keeps 0 / 0 at zero, where the fluid is at rest.
inline constexpr double tiny = 1e-290;

template <class Function>
double each(double value, Function function) {
  return function(value);
}

template <class Function>
V each(V values, Function function) {
  for (int lane = 0; lane < weald::lanes_of<V>; ++lane) values[lane] = function(values[lane]);
  return values;
}

template <class T>
T root(T value) {
  return each(value, [](double it) { return std::sqrt(it); });
}

/// c sqrt(B / a:a), where B is the second invariant of m m^T, and m is the gradient `a` times the
/// filter's width in each of the element's directions. B is the sum of m's squared minors, a form
/// that round-off cannot make negative.
template <int Dim, class T>
T vreman(const Model& model, const Tensor<T, Dim>& a, const Tensor<T, Dim>& slopes) {
  T invariant{}, size{};
  for (int i = 0; i < Dim; ++i) {
    for (int d = 0; d < Dim; ++d) {
      size += a[i][d] * a[i][d];
      for (int j = 0; j < i; ++j) {
        for (int e = 0; e < d; ++e) {
          const T minor = slopes[i][d] * slopes[j][e] - slopes[i][e] * slopes[j][d];
          invariant += minor * minor;
        }
      }
    }
  }
  return model.constant * model.width * model.width * root(invariant / (size + tiny));
}

/// (C_w width)^2 (D:D)^(3/2) / ((S:S)^(5/2) + (D:D)^(5/4)), where S is the symmetric part of the
/// gradient, and D the symmetric and traceless part of its square.
template <int Dim, class T>
T wale(const Model& model, const Tensor<T, Dim>& a, T stretch_squared) {
  T strain{}, square{}, trace{};
  for (int i = 0; i < Dim; ++i) {
    for (int j = 0; j < Dim; ++j) {
      T entry{};
      for (int k = 0; k < Dim; ++k) entry += (a[i][k] * a[k][j] + a[j][k] * a[k][i]) / 2;
      square += entry * entry;
      if (i == j) trace += entry;
      strain += (a[i][j] + a[j][i]) * (a[i][j] + a[j][i]) / 4;
    }
  }
  const T d = each(square - trace * trace / 3, [](double it) { return std::max(it, 0.0); });
  const double length = model.constant * model.width;
  return length * length * stretch_squared * d * root(d) /
         (strain * strain * root(strain) + d * root(root(d)) + tiny);
}

/// The square of an element's mean size over the reference element's.
template <int Dim, class T>
T stretch_squared(T determinant) {
  if (Dim == 2) return determinant;
  return each(determinant, [](double it) { return std::cbrt(it * it); });
}

}  // namespace navier_stokes::eddy_models

// The eigenproblem K s = lambda M s on one line of nodes, another in each SIMD lane, by Jacobi's
// rotations: they need no pivots, and find small eigenvalues accurately.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include <weald/simd.hpp>

namespace smoothing {

template <class V>
V lane_sqrt(V values) {
  for (int lane = 0; lane < weald::lanes_of<V>; ++lane) values[lane] = std::sqrt(values[lane]);
  return values;
}

namespace detail {

/// Zeroes the entry (p, q) of a symmetric matrix, and turns the columns of `vectors` with it.
/// Returns false where that entry is negligible in every lane.
template <class V>
bool rotate_away(int n, int p, int q, V* matrix, V* vectors) {
  using T = weald::ScalarOf<V>;
  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  const V beside = matrix[p * n + q];
  const auto matters = weald::lane_abs(beside) >
                       epsilon * lane_sqrt(weald::lane_abs(matrix[p * n + p] * matrix[q * n + q])) +
                           epsilon * epsilon;
  bool any = false;
  for (int lane = 0; lane < weald::lanes_of<V>; ++lane) any = any || matters[lane] != 0;
  if (!any) return false;

  const V gap = (matrix[q * n + q] - matrix[p * n + p]) / 2;
  const V root = lane_sqrt(gap * gap + beside * beside);
  const V tangent = matters ? beside / (gap < 0 ? gap - root : gap + root) : V{};
  const V cosine = 1 / lane_sqrt(1 + tangent * tangent);
  const V sine = tangent * cosine;
  const auto turn = [&](V& at_p, V& at_q) {
    const V old = at_p;
    at_p = cosine * old - sine * at_q;
    at_q = sine * old + cosine * at_q;
  };
  for (int i = 0; i < n; ++i) {
    turn(vectors[i * n + p], vectors[i * n + q]);
    if (i == p || i == q) continue;
    turn(matrix[i * n + p], matrix[i * n + q]);
    matrix[p * n + i] = matrix[i * n + p];
    matrix[q * n + i] = matrix[i * n + q];
  }
  matrix[p * n + p] -= tangent * beside;
  matrix[q * n + q] += tangent * beside;
  matrix[p * n + q] = matrix[q * n + p] = V{};
  return true;
}

}  // namespace detail

/// `stiffness` is [n][n], and is overwritten; `mass` is diagonal. Writes the modes as [node][mode],
/// each of unit mass, and their eigenvalues, in no order. Entries should be within 1e±15.
template <class V>
void find_line_modes(int n, V* stiffness, const V* mass, V* modes, V* eigenvalues) {
  constexpr int most_sweeps = 20;
  V* const scales = eigenvalues;
  for (int i = 0; i < n; ++i) scales[i] = 1 / lane_sqrt(mass[i]);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      stiffness[i * n + j] *= scales[i] * scales[j];
      modes[i * n + j] = i == j ? scales[i] : V{};
    }
  }
  bool has_turned = true;
  for (int sweep = 0; sweep < most_sweeps && has_turned; ++sweep) {
    has_turned = false;
    for (int p = 0; p < n; ++p) {
      for (int q = p + 1; q < n; ++q) has_turned |= detail::rotate_away(n, p, q, stiffness, modes);
    }
  }
  for (int i = 0; i < n; ++i) eigenvalues[i] = weald::lane_max(stiffness[i * n + i], V{});
}

}  // namespace smoothing

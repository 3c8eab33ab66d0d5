#include "smoothing/fast_diagonalisation.hpp"

#include <array>

#include <weald/sum_factorisation.hpp>

namespace smoothing {
namespace {

/// Multiplies a line of values in place by a matrix or its transpose. The sums are independent, so
/// they keep the pipelines full.
template <int N, bool transposed, class V>
[[gnu::always_inline]] inline void multiply_line(const V* __restrict matrix, V* __restrict line,
                                                 int stride) {
  std::array<V, N> sums{};
#pragma GCC unroll 1
  for (int j = 0; j < N; ++j) {
    const V value = line[j * stride];
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) sums[i] += matrix[transposed ? j * N + i : i * N + j] * value;
  }
#pragma GCC unroll 16
  for (int i = 0; i < N; ++i) line[i * stride] = sums[i];
}

template <int N, bool transposed, class V>
[[gnu::noinline]] void multiply_lines(const V* matrix, V* values, int stride, int spacing) {
  for (int line = 0; line < N; ++line) {
    multiply_line<N, transposed>(matrix, values + line * spacing, stride);
  }
}

// Plane by plane, so that the values stay in the first cache.
template <int N, class V>
void solve_box(int dimension, const V* records, V* values) {
  constexpr int plane = N * N;
  const V* x = records;
  const V* y = x + line_record(N);
  const V* last = records + (dimension - 1) * line_record(N);
  const int across = dimension == 3 ? plane : N;
  const int planes = dimension == 3 ? N : 1;
  for (int k = 0; k < planes; ++k) {
    multiply_lines<N, true>(x, values + k * plane, 1, N);
    if (dimension == 3) multiply_lines<N, true>(y, values + k * plane, N, 1);
  }
  for (int j = 0; j < planes; ++j) {
    V* slab = values + j * N;
    multiply_lines<N, true>(last, slab, across, 1);
    for (int k = 0; k < N; ++k) {
      const V others = dimension == 3 ? y[plane + j] + last[plane + k] : last[plane + k];
      for (int i = 0; i < N; ++i) slab[k * across + i] /= x[plane + i] + others;
    }
    multiply_lines<N, false>(last, slab, across, 1);
  }
  for (int k = 0; k < planes; ++k) {
    if (dimension == 3) multiply_lines<N, false>(y, values + k * plane, N, 1);
    multiply_lines<N, false>(x, values + k * plane, 1, N);
  }
}

}  // namespace

template <class T>
DiagonalisedSolve<T> diagonalised_solve(int n) {
  return weald::with_sizes<2>(2, n - 1, [](auto, auto size) -> DiagonalisedSolve<T> {
    return solve_box<size(), weald::Pack<T>>;
  });
}

template DiagonalisedSolve<float> diagonalised_solve<float>(int);
template DiagonalisedSolve<double> diagonalised_solve<double>(int);

}  // namespace smoothing

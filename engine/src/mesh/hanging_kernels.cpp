// The interpolation of hanging faces and edges, with the degree known at compile time.

#include <weald/sum_factorisation.hpp>

#include "mesh/hanging.hpp"

namespace weald::engine {
namespace {

template <class V, int N>
[[gnu::noinline]] void along(int dimension, int direction, const ScalarOf<V>* halves,
                             const Hanging& hanging, V* values) {
  const int a = (direction + 1) % 3;
  const int b = (direction + 2) % 3;
  if ((hanging.face[a] | hanging.face[b] | hanging.edge[direction]) == 0) return;

  std::array<V, std::size_t{N} * N> matrix;
  for (int k = 0; k < N * N; ++k) {
    matrix[k] = select_lanes(hanging.upper[direction], halves[N * N + k] - V{}, halves[k] - V{});
  }
  const std::array<int, 3> extents{N, N, dimension == 3 ? N : 1};
  constexpr std::array<int, 3> strides{1, N, N * N};
  const int stride = strides[direction];
  for (int j = 0; j < extents[b]; ++j) {
    const unsigned corner_b = hanging.at_corner(b, j, N);
    for (int i = 0; i < extents[a]; i += j == 0 || j == N - 1 ? 1 : N - 1) {
      const unsigned mask = hanging.line_mask(direction, hanging.at_corner(a, i, N), corner_b);
      if (mask == 0) continue;
      V* line = values + i * strides[a] + j * strides[b];
      std::array<V, N> old;
#pragma GCC unroll 16
      for (int k = 0; k < N; ++k) old[k] = line[k * stride];
#pragma GCC unroll 8
      for (int row = 0; row < N; ++row) {
        V sum = matrix[row * N] * old[0];
#pragma GCC unroll 16
        for (int k = 1; k < N; ++k) sum += matrix[row * N + k] * old[k];
        line[row * stride] = select_lanes(mask, sum, old[row]);
      }
    }
  }
}

}  // namespace

template <class V>
void HangingInterpolation::sweep(bool is_transposed, const Hanging& hanging, V* values) const {
  const ScalarOf<V>* halves = std::get<std::vector<ScalarOf<V>>>(halves_).data();
  with_sizes(3, degree_, [&](auto, auto n) {
    for (int d = 0; d < dimension_; ++d) {
      along<V, n()>(dimension_, is_transposed ? dimension_ - 1 - d : d,
                    halves + (is_transposed ? 2 * n() * n() : 0), hanging, values);
    }
  });
}

template void HangingInterpolation::sweep(bool, const Hanging&, Pack<float>*) const;
template void HangingInterpolation::sweep(bool, const Hanging&, Pack<double, 1>*) const;
template void HangingInterpolation::sweep(bool, const Hanging&, Pack<double, 2>*) const;
template void HangingInterpolation::sweep(bool, const Hanging&, Pack<double, 4>*) const;
template void HangingInterpolation::sweep(bool, const Hanging&, Pack<double, 8>*) const;

}  // namespace weald::engine

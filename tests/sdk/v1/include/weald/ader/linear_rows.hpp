// One element's values as the linear predictor holds them: a row of nodes along the first direction
// lies in the lanes of SIMD packs, so that a single element fills the vector units and its working
// set stays in the cache.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include <weald/basis.hpp>
#include <weald/simd.hpp>

namespace weald::ader {

/// For N nodes in each direction. The lanes beyond a row's end hold zeros.
template <int Dim, int N>
struct Rows {
  static constexpr int lanes = std::min(simd_bytes / 8, N <= 2 ? 2 : N <= 4 || N > 8 ? 4 : 8);
  static constexpr int row_packs = (N + lanes - 1) / lanes;
  static constexpr int plane_packs = N * row_packs;
  static constexpr int rows = power(N, Dim - 1);
  static constexpr int packs = rows * row_packs;
  static constexpr int nodes = rows * N;

  using V = Pack<double, lanes>;
  /// Several quantities at the nodes of one pack.
  template <int Count>
  using Cell = std::array<V, Count>;
  /// A number for each node of a row.
  using Row = std::array<V, row_packs>;

  template <class Value>
  static Row row_of(Value value) {
    Row row{};
    for (int i = 0; i < N; ++i) row[i / lanes][i % lanes] = value(i);
    return row;
  }

  static double at(const Row& row, int node) {
    return reinterpret_cast<const double*>(row.data())[node];
  }

  /// One node of the row that starts at `cells`. Reading it from memory broadcasts it for free.
  template <std::size_t Count>
  [[gnu::always_inline]] static double at(const std::array<V, Count>* cells, int value, int node) {
    return reinterpret_cast<const double*>(&cells[node / lanes][value])[node % lanes];
  }

  /// From one quantity's `count` rows, as they lie in the state.
  template <std::size_t Count>
  static void read(const double* source, int count, int value, std::array<V, Count>* cells) {
#pragma GCC unroll 1
    for (int row = 0; row < count; ++row, source += N, cells += row_packs) {
      for (int p = 0; p < row_packs; ++p) {
        std::memcpy(&cells[p][value], source + p * lanes, bytes_in(p));
      }
    }
  }

  template <std::size_t Count>
  static void write(const std::array<V, Count>* cells, int count, int value, double* target) {
#pragma GCC unroll 1
    for (int row = 0; row < count; ++row, target += N, cells += row_packs) {
      for (int p = 0; p < row_packs; ++p) {
        std::memcpy(target + p * lanes, &cells[p][value], bytes_in(p));
      }
    }
  }

private:
  static constexpr std::size_t bytes_in(int pack) {
    return sizeof(double) * std::min(lanes, N - pack * lanes);
  }
};

}  // namespace weald::ader

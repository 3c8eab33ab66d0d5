// Small matrices applied along the directions of one element, with SIMD lanes along its rows.
//
// Arrays are dense, [component][point], so the last pack of a row runs over into the next row.
// Loops therefore take the last pack first and the rows in order, which overwrites what spilled.
// That needs an output that is not the input, and spare room after both: a Buffer has it.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include <weald/basis.hpp>
#include <weald/simd.hpp>

namespace weald::ader {

/// The values at several points. Write arithmetic as if for one.
using Real = Pack<double>;
inline constexpr int lanes = lanes_of<Real>;

/// Where the last pack of `count` values starts.
constexpr int last_pack(int count) { return (count - 1) / lanes * lanes; }

/// `values` in the lanes below `count`, and `filler` in the rest.
[[gnu::always_inline]] inline Real only_first(int count, Real values, Real filler) {
  Real lane;
  for (int k = 0; k < lanes; ++k) lane[k] = k;
  return lane < static_cast<double>(count) ? values : filler;
}

/// Neither array needs spare room.
inline double largest_difference(const double* left, const double* right, std::size_t count) {
  Real packed{};
  std::size_t k = 0;
  for (; k + lanes <= count; k += lanes) {
    packed = lane_max(packed, lane_abs(load<Real>(left + k) - load<Real>(right + k)));
  }
  double largest = 0;
  for (; k < count; ++k) largest = std::max(largest, std::abs(left[k] - right[k]));
  for (int lane = 0; lane < lanes; ++lane) largest = std::max(largest, +packed[lane]);
  return largest;
}

/// Aligned values with a spare pack after them.
class Buffer {
public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { reserve(size); }

  /// Never shrinks. Returns the values.
  [[gnu::noinline]] double* reserve(std::size_t size) {
    if (packs_.size() < size / lanes + 2) packs_.resize(size / lanes + 2);
    return *this;
  }

  operator double*() { return reinterpret_cast<double*>(packs_.data()); }
  operator const double*() const { return reinterpret_cast<const double*>(packs_.data()); }

private:
  std::vector<Real> packs_;
};

/// A matrix that acts along one direction.
class Sweep {
public:
  Sweep() = default;
  [[gnu::noinline]] explicit Sweep(const Matrix& matrix)
      : matrix_(matrix), by_columns_(rows() * columns()) {
    for (int r = 0; r < rows(); ++r) {
      for (int j = 0; j < columns(); ++j) by_columns_[j * rows() + r] = matrix(r, j);
    }
    by_rows_.reserve(rows() * columns());
    for (int k = 0; k < rows() * columns(); ++k) by_rows_[k] = matrix(k / columns(), k % columns());
    choose_loops(std::make_integer_sequence<int, most_unrolled + 1>());
  }

  const Matrix& matrix() const { return matrix_; }
  int rows() const { return matrix_.rows(); }
  int columns() const { return matrix_.columns(); }

  /// From [outer][column][inner] to [outer][row][inner]. With an `inner` of one, the input needs no
  /// spare room.
  void apply(int inner, int outer, const double* input, double* output) const {
    if (inner == 1) {
      along_(by_columns_, rows(), columns(), outer, input, output);
    } else {
      across_(by_rows_, rows(), columns(), inner, outer, input, output);
    }
  }

private:
  /// Only these two loops are compiled for each degree. A `fixed` of zero takes any size.
  static constexpr int most_unrolled = 10;

  template <int fixed>
  static void along(const double* matrix, int rows, int columns, int outer, const double* input,
                    double* output) {
    const int count = fixed > 0 ? fixed : columns;
    for (int r = last_pack(rows); r >= 0; r -= lanes) {
      Real held[fixed + 1];
      for (int j = 0; j < fixed; ++j) held[j] = load<Real>(matrix + j * rows + r);
      const auto column = [&](int j) {
        return fixed > 0 ? held[j] : load<Real>(matrix + j * rows + r);
      };
      for (int slab = 0; slab < outer; ++slab) {
        const double* values = input + slab * count;
        Real sum = values[0] * column(0);
        for (int j = 1; j < count; ++j) sum += values[j] * column(j);
        store(output + slab * rows + r, sum);
      }
    }
  }

  template <int fixed>
  static void across(const double* matrix, int rows, int columns, int inner, int outer,
                     const double* input, double* output) {
    const int count = fixed > 0 ? fixed : columns;
    for (int slab = 0; slab < outer; ++slab, input += count * inner, output += rows * inner) {
      for (int i = last_pack(inner); i >= 0; i -= lanes) {
        Real held[fixed + 1];
        for (int j = 0; j < fixed; ++j) held[j] = load<Real>(input + j * inner + i);
        const auto value = [&](int j) {
          return fixed > 0 ? held[j] : load<Real>(input + j * inner + i);
        };
        for (int r = 0; r < rows; ++r) {
          const double* row = matrix + r * count;
          Real sum = row[0] * value(0);
          for (int j = 1; j < count; ++j) sum += row[j] * value(j);
          store(output + r * inner + i, sum);
        }
      }
    }
  }

  template <int... fixed>
  void choose_loops(std::integer_sequence<int, fixed...> /*sizes*/) {
    const int index = columns() <= most_unrolled ? columns() : 0;
    along_ = std::array{&along<fixed>...}[index];
    across_ = std::array{&across<fixed>...}[index];
  }

  Matrix matrix_;
  Buffer by_columns_, by_rows_;
  void (*along_)(const double*, int, int, int, const double*, double*) = nullptr;
  void (*across_)(const double*, int, int, int, int, const double*, double*) = nullptr;
};

/// One sweep for each direction.
using Sweeps = std::array<const Sweep*, 3>;

/// Applies tensor products, in scratch space of its own: keep one for each thread.
class Product {
public:
  /// To each of `components`. The input needs no spare room, and may be the output.
  [[gnu::noinline]] void apply(int dimension, const Sweeps& sweeps, int components,
                               const double* input, double* output) {
    int inner = 1;
    int outer = components;
    for (int d = 0; d < dimension; ++d) outer *= sweeps[d]->columns();
    for (int d = 0; d < dimension; ++d) {
      outer /= sweeps[d]->columns();
      const int count = inner * sweeps[d]->rows() * outer;
      double* target = d > 0 && d == dimension - 1 ? output : scratch_[d].reserve(count);
      sweeps[d]->apply(inner, outer, input, target);
      inner *= sweeps[d]->rows();
      input = target;
    }
    if (dimension == 1) std::memcpy(output, input, sizeof(double) * inner * outer);
  }

  void apply(int dimension, const Sweep& sweep, int components, const double* input,
             double* output) {
    apply(dimension, {&sweep, &sweep, &sweep}, components, input, output);
  }

private:
  std::array<Buffer, 2> scratch_;
};

}  // namespace weald::ader

// Dense symmetric matrices, and the elimination of their leading unknowns.
#pragma once

#include <cstddef>
#include <vector>

#include <weald/simd.hpp>

namespace substructures {

/// Stored by columns. It is aligned, so that round-off never depends on its address.
class Square {
public:
  Square() = default;
  /// Zeros.
  explicit Square(int size)
      : size_(size), packs_(static_cast<std::size_t>(size) * size / weald::lanes_of<Pack> + 1) {}

  int size() const { return size_; }
  double* column(std::size_t j) { return reinterpret_cast<double*>(packs_.data()) + j * size_; }
  const double* column(std::size_t j) const {
    return reinterpret_cast<const double*>(packs_.data()) + j * size_;
  }

  /// Copies the lower triangle into the upper.
  void mirror();
  void transpose();

private:
  using Pack = weald::Pack<double>;

  int size_ = 0;
  std::vector<Pack> packs_;
};

/// The numbers in the first `columns` columns of a lower triangle of `size` rows.
constexpr double trapezium(double size, double columns) {
  return columns * size - columns * (columns - 1) / 2;
}

/// A symmetric matrix in half the room.
class PackedSymmetric {
public:
  PackedSymmetric() = default;
  /// Reads the lower triangle.
  explicit PackedSymmetric(const Square& matrix);

  void apply(const double* input, double* output) const;

private:
  int size_ = 0;
  std::vector<double> columns_;
};

/// The first columns of a Cholesky factor.
class Front {
public:
  Front() = default;
  /// Eliminates the first `pivots` unknowns, and replaces `matrix` by their Schur complement. Only
  /// lower triangles count. Throws a failure of the numerics if a pivot is not positive.
  Front(Square& matrix, int pivots);

  /// Turns the rest of a right-hand side into that of the Schur complement.
  void condense(double* values) const;
  /// From what condense() left at the pivots, and the solution at the rest, to the solution.
  void extend(double* values) const;

private:
  int size_ = 0;
  int pivots_ = 0;
  std::vector<double> columns_;  // each from its diagonal, which is inverted
};

}  // namespace substructures

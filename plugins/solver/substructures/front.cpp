#include "front.hpp"

#include <algorithm>
#include <utility>

#include <Eigen/Cholesky>

#include <weald/error.hpp>

namespace substructures {
namespace {

double inner_product(const double* left, const double* right, int count) {
  using Pack = weald::Pack<double, 4>;
  Pack even{};
  Pack odd{};
  int i = 0;
  for (; i + 8 <= count; i += 8) {
    even += weald::load<Pack>(left + i) * weald::load<Pack>(right + i);
    odd += weald::load<Pack>(left + i + 4) * weald::load<Pack>(right + i + 4);
  }
  double rest = 0;
  for (; i < count; ++i) rest += left[i] * right[i];
  even += odd;
  return (even[0] + even[1]) + (even[2] + even[3]) + rest;
}

void add_multiple(double factor, const double* __restrict from, double* __restrict to, int count) {
  for (int i = 0; i < count; ++i) to[i] += factor * from[i];
}

std::vector<double> pack_lower(const Square& matrix, int columns) {
  std::vector<double> packed;
  packed.reserve(static_cast<std::size_t>(trapezium(matrix.size(), columns)));
  for (int j = 0; j < columns; ++j) {
    packed.insert(packed.end(), matrix.column(j) + j, matrix.column(j) + matrix.size());
  }
  return packed;
}

/// Calls `visit(lower, upper)` for each pair of entries across the diagonal, tile by tile.
template <class Visit>
void for_mirrored_pairs(Square& matrix, Visit visit) {
  constexpr int tile = 32;
  for (int first = 0; first < matrix.size(); first += tile) {
    for (int i = first + 1; i < matrix.size(); ++i) {
      for (int j = first; j < std::min(first + tile, i); ++j) {
        visit(matrix.column(j)[i], matrix.column(i)[j]);
      }
    }
  }
}

}  // namespace

void Square::mirror() {
  for_mirrored_pairs(*this, [](double& lower, double& upper) { upper = lower; });
}

void Square::transpose() {
  for_mirrored_pairs(*this, [](double& lower, double& upper) { std::swap(lower, upper); });
}

PackedSymmetric::PackedSymmetric(const Square& matrix)
    : size_(matrix.size()), columns_(pack_lower(matrix, size_)) {}

void PackedSymmetric::apply(const double* input, double* output) const {
  std::fill_n(output, size_, 0.0);
  const double* column = columns_.data();
  for (int j = 0; j < size_; column += size_ - j, ++j) {
    output[j] += inner_product(column, input + j, size_ - j);
    add_multiple(input[j], column + 1, output + j + 1, size_ - j - 1);
  }
}

Front::Front(Square& matrix, int pivots) : size_(matrix.size()), pivots_(pivots) {
  if (pivots == 0) return;
  using Block = Eigen::Ref<Eigen::MatrixXd>;
  const int rest = size_ - pivots;
  Eigen::Map<Eigen::MatrixXd> whole(matrix.column(0), size_, size_);
  Block leading = whole.topLeftCorner(pivots, pivots);
  if (Eigen::LLT<Block>(leading).info() != Eigen::Success) {
    throw weald::Error(weald::Fault::numerics,
                       "a factorisation found that the matrix is not positive definite. Check the "
                       "signs of the coefficients, and that each separate part of the mesh has a "
                       "boundary that fixes the solution.");
  }
  if (rest > 0) {
    Block below = whole.bottomLeftCorner(rest, pivots);
    Block trailing = whole.bottomRightCorner(rest, rest);
    leading.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(below);
    trailing.selfadjointView<Eigen::Lower>().rankUpdate(below, -1);
  }
  for (int j = 0; j < pivots; ++j) matrix.column(j)[j] = 1 / matrix.column(j)[j];
  columns_ = pack_lower(matrix, pivots);

  Square complement(rest);
  for (int j = 0; j < rest; ++j) {
    std::copy_n(matrix.column(pivots + j) + pivots + j, rest - j, complement.column(j) + j);
  }
  matrix = std::move(complement);
}

void Front::condense(double* values) const {
  const double* column = columns_.data();
  for (int j = 0; j < pivots_; column += size_ - j, ++j) {
    values[j] *= column[0];
    add_multiple(-values[j], column + 1, values + j + 1, size_ - j - 1);
  }
}

void Front::extend(double* values) const {
  const double* column = columns_.data() + columns_.size();
  for (int j = pivots_ - 1; j >= 0; --j) {
    column -= size_ - j;
    values[j] = (values[j] - inner_product(column + 1, values + j + 1, size_ - j - 1)) * column[0];
  }
}

}  // namespace substructures

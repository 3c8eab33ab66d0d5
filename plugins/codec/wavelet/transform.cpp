#include "transform.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <weald/simd.hpp>

#include "bases.hpp"

namespace wavelet {
namespace {

using V = weald::Pack<double>;
constexpr int lanes = weald::lanes_of<V>;

/// Applies the matrix along the slowest direction of `count` of the input's `lines`, and makes that
/// direction the fastest. A pack may spill into later lines, which are written after it.
template <int count>
void rotate(const double* columns, int size, int stride, int lines, const double* input,
            double* output) {
  for (int first = stride - lanes; first >= 0; first -= lanes) {
    std::array<V, count> sums{};
    for (int k = 0; k < size; ++k) {
      const V column = weald::load<V>(columns + k * stride + first);
      for (int line = 0; line < count; ++line) sums[line] += input[k * lines + line] * column;
    }
    for (int line = 0; line < count; ++line) weald::store(output + line * size + first, sums[line]);
  }
}

}  // namespace

Transform::Columns::Columns(const weald::Matrix& matrix)
    : size(matrix.rows()),
      stride((size + lanes - 1) / lanes * lanes),
      entries(static_cast<std::size_t>(size) * stride) {
  for (int k = 0; k < size; ++k) {
    for (int i = 0; i < size; ++i) entries[k * stride + i] = matrix(i, k);
  }
}

Transform::Transform(int dimension, int degree)
    : dimension_(dimension),
      side_(degree + 1),
      slot_(weald::power(side_, dimension)),
      tile_(slot_ * siblings() + lanes),
      spare_(tile_) {
  for (const weald::Matrix& matrix : bases(degree, deepest)) {
    forward_.emplace_back(matrix);
    backward_.emplace_back(matrix.transposed());
  }
}

const double* Transform::analyse(int depth, const double* first) {
  return apply(forward_[depth], depth, first);
}

void Transform::synthesise(int depth, double* first) {
  const double* tile = apply(backward_[depth], depth, first);
  if (depth == 0) {
    std::copy_n(tile, slot_, first);
    return;
  }
  scatter(depth, tile, first);
  for (std::size_t child = 0; child < siblings(); ++child) {
    synthesise(depth - 1, first + child * elements(depth - 1) * slot_);
  }
}

const double* Transform::apply(const Columns& matrix, int depth, const double* first) {
  constexpr int together = 8;
  const int lines = weald::power(matrix.size, dimension_ - 1);
  const double* input = first;
  if (depth > 0) {
    gather(depth, first, tile_.data());
    input = tile_.data();
  }
  for (int d = 0; d < dimension_; ++d) {
    for (int line = 0; line < lines;) {
      const bool is_full = line + together <= lines;
      (is_full ? rotate<together> : rotate<1>)(matrix.entries.data(), matrix.size, matrix.stride,
                                               lines, input + line, &spare_[line * matrix.size]);
      line += is_full ? together : 1;
    }
    std::swap(tile_, spare_);
    input = tile_.data();
  }
  return input;
}

}  // namespace wavelet

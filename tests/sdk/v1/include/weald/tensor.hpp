// Tensor products of small matrices, for one element at a time and sizes known only at run time.
// Kernels that run at every step use sum_factorisation.hpp instead.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <weald/basis.hpp>

namespace weald {

/// Applies one matrix along each direction of an element's values, the first direction fastest.
class TensorProduct {
public:
  /// A null matrix leaves its direction, which then has `size` values, as it is.
  void apply(int dimension, const std::array<const Matrix*, 3>& matrices, int size,
             const double* input, double* output) {
    std::array<int, 3> extents{1, 1, 1};
    int last = -1;
    for (int d = 0; d < dimension; ++d) {
      extents[d] = matrices[d] != nullptr ? matrices[d]->columns() : size;
      if (matrices[d] != nullptr) last = d;
    }
    if (last < 0) std::copy_n(input, extents[0] * extents[1] * extents[2], output);
    for (int d = 0; d <= last; ++d) {
      if (matrices[d] == nullptr) continue;
      extents[d] = matrices[d]->rows();
      const int count = extents[0] * extents[1] * extents[2];
      if (d < last) scratch_[d].resize(count);
      double* target = d < last ? scratch_[d].data() : output;
      const int inner = d == 0 ? 1 : d == 1 ? extents[0] : extents[0] * extents[1];
      sweep(*matrices[d], inner, count / (inner * extents[d]), input, target);
      input = target;
    }
  }

  /// The same matrix in every direction.
  void apply(int dimension, const Matrix& matrix, const double* input, double* output) {
    apply(dimension, {&matrix, &matrix, &matrix}, 0, input, output);
  }

private:
  static void sweep(const Matrix& matrix, int inner, int outer, const double* __restrict input,
                    double* __restrict output) {
    const int columns = matrix.columns();
    for (int slab = 0; slab < outer; ++slab, input += columns * inner) {
      for (int row = 0; row < matrix.rows(); ++row, output += inner) {
        if (inner == 1) {
          double sum = 0;
          for (int j = 0; j < columns; ++j) sum += matrix(row, j) * input[j];
          *output = sum;
          continue;
        }
        std::fill_n(output, inner, 0.0);
        for (int j = 0; j < columns; ++j) {
          const double factor = matrix(row, j);
          for (int i = 0; i < inner; ++i) output[i] += factor * input[j * inner + i];
        }
      }
    }
  }

  std::array<std::vector<double>, 2> scratch_;
};

}  // namespace weald

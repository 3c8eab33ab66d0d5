// The elements that a picture is cut from: those of a rank, or of a stored file.
#pragma once

#include <functional>

#include <weald/basis.hpp>

namespace slicing {

struct Elements {
  int dimension;
  int degree;
  int count;
  /// Writes [direction][node], and returns whether the element is affine.
  std::function<bool(int element, double* nodes)> coordinates;

  int nodes() const { return weald::power(degree + 1, dimension); }
};

}  // namespace slicing

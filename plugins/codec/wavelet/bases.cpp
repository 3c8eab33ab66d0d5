#include "bases.hpp"

#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace wavelet {
namespace {

using Line = std::vector<long double>;

/// Multiplication by x, in some basis. It is symmetric and tridiagonal.
struct Jacobi {
  Line diagonal;
  Line beside;  // entry k couples k - 1 and k

  Line times(const Line& v) const {
    Line image(v.size());
    for (std::size_t k = 0; k < v.size(); ++k) {
      image[k] = diagonal[k] * v[k];
      if (k > 0) image[k] += beside[k] * v[k - 1];
      if (k + 1 < v.size()) image[k] += beside[k + 1] * v[k + 1];
    }
    return image;
  }
};

long double dot(const Line& a, const Line& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L);
}

/// Returns the length of what is left, before that is scaled to one.
long double orthonormalise(Line& v, const std::vector<Line>& earlier) {
  for (int pass = 0; pass < 2; ++pass) {
    for (const Line& other : earlier) {
      const long double share = dot(v, other);
      for (std::size_t k = 0; k < v.size(); ++k) v[k] -= share * other[k];
    }
  }
  const long double length = std::sqrt(dot(v, v));
  for (long double& entry : v) entry /= length;
  return length;
}

/// Lanczos's method: the vectors start, x start, x^2 start, ..., made orthonormal. `x` becomes
/// itself in the first `kept` of them. A `last` stands in for the final one.
weald::Matrix lanczos(Jacobi& x, Line start, std::size_t kept, const Line& last = {}) {
  const int size = static_cast<int>(start.size());
  weald::Matrix matrix(size, size);
  std::vector<Line> rows;
  Jacobi next;
  for (int k = 0; k < size; ++k) {
    if (k == size - 1 && !last.empty()) start = last;
    next.beside.push_back(orthonormalise(start, rows));
    for (int i = 0; i < size; ++i) matrix(k, i) = static_cast<double>(start[i]);
    rows.push_back(start);
    start = x.times(start);
    next.diagonal.push_back(dot(start, rows.back()));
  }
  next.diagonal.resize(kept);
  next.beside.resize(kept);
  x = std::move(next);
  return matrix;
}

/// On [-1, 0] and [0, 1], side by side.
Jacobi on_two_halves(const Jacobi& half) {
  Jacobi both;
  for (const int shift : {-1, 1}) {
    for (std::size_t k = 0; k < half.diagonal.size(); ++k) {
      both.diagonal.push_back((half.diagonal[k] + shift) / 2);
      both.beside.push_back(k == 0 ? 0 : half.beside[k] / 2);
    }
  }
  return both;
}

}  // namespace

std::vector<weald::Matrix> bases(int degree, int depth) {
  const std::size_t n = degree + 1;
  const std::vector<double> nodes = weald::gauss_lobatto(degree + 1).points;
  Jacobi x{{nodes.begin(), nodes.end()}, Line(n)};
  std::vector<weald::Matrix> matrices{lanczos(x, Line(n, 1), n)};

  Line constant(2 * n);
  constant[0] = constant[n] = 1;
  // Two elements have a node in common, so no polynomial can make the jump between them.
  Line jump(2 * n);
  for (int k = 0; k <= degree; ++k) {
    jump[k] = -matrices[0](k, degree);
    jump[n + k] = matrices[0](k, 0);
  }
  for (int level = 1; level <= depth; ++level) {
    x = on_two_halves(x);
    matrices.push_back(lanczos(x, constant, n, level == 1 ? jump : Line()));
  }
  return matrices;
}

}  // namespace wavelet

// A few steps of a Krylov process from a random right-hand side: Lanczos's, by way of conjugate
// gradients, or Arnoldi's for an unsymmetric relaxation.

#include "smoothing/largest_eigenvalue.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <weald/basis.hpp>

#include "../../basics/split_mix.hpp"

namespace smoothing {
namespace {

using weald::Vector;

constexpr int krylov_steps = 12;

/// Scaled so that every eigenvector has a like share, however much the diagonal varies.
Vector random_residual(const weald::Operator& op, const Vector& inverse_diagonal) {
  Vector residual = op.vector();
  const weald::Layout layout = residual.layout();
  weald::with_precision(op.precision(), [&](auto zero) {
    using T = decltype(zero);
    const auto values = residual.write<T>();
    const auto scales = inverse_diagonal.read<T>();
    for (int c = 0; c < layout.components; ++c) {
      for (std::size_t i = 0; i < layout.owned; ++i) {
        const double random =
            basics::random_number(c * layout.global_nodes + layout.first_node + i);
        values.component(c)[i] = static_cast<T>(random / std::sqrt(scales.component(c)[i]));
      }
    }
  });
  residual.share_owned();
  op.constrain(residual);
  if (op.is_singular()) residual.remove_mean();
  return residual;
}

/// By bisection on whether the matrix, shifted, has only negative pivots.
double largest_of_tridiagonal(const std::vector<double>& diagonal,
                              const std::vector<double>& squared_beside) {
  const auto is_above_all = [&](double shift) {
    double pivot = -1;
    for (std::size_t i = 0; i < diagonal.size() && pivot < 0; ++i) {
      pivot = diagonal[i] - shift - (i == 0 ? 0 : squared_beside[i - 1] / pivot);
    }
    return pivot < 0;
  };
  double low = *std::max_element(diagonal.begin(), diagonal.end());
  double high = 3 * low;
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (is_above_all(middle) ? high : low) = middle;
  }
  return high;
}

double by_lanczos(const weald::Operator& op, const Relaxation& relaxation, Vector r) {
  Vector z = op.vector();
  Vector p = op.vector();
  Vector scratch = relaxation.solve ? op.vector() : Vector();
  std::vector<double> diagonal, squared_beside;
  double first_rho = 0;
  double rho = 1;
  double alpha = 1;
  for (int step = 0; step < krylov_steps; ++step) {
    relaxation.apply(r, z, scratch);
    const double previous_rho = std::exchange(rho, r.dot(z));
    if (step == 0) first_rho = rho;
    if (!(rho > 1e-10 * first_rho)) break;
    const double beta = step == 0 ? 0 : rho / previous_rho;
    p.assign({1.0 * z, beta * p});
    op.apply(p, z);
    const double previous_alpha = std::exchange(alpha, rho / p.dot(z));
    if (!(alpha > 0 && std::isfinite(alpha))) break;
    r.add(-alpha, z);
    diagonal.push_back(1 / alpha + beta / previous_alpha);
    if (step > 0) squared_beside.push_back(beta / (previous_alpha * previous_alpha));
  }
  return diagonal.empty() ? 1 : largest_of_tridiagonal(diagonal, squared_beside);
}

/// The spectral radius of the leading `size` rows and columns, from the growth of their powers.
double spectral_radius(const weald::Matrix& matrix, int size) {
  constexpr int settling = 200;
  constexpr int counted = 100;
  std::vector<double> vector(size, 1), image(size);
  double growth = 0;
  for (int step = 0; step < settling + counted; ++step) {
    double norm = 0;
    for (int i = 0; i < size; ++i) {
      image[i] = 0;
      for (int j = 0; j < size; ++j) image[i] += matrix(i, j) * vector[j];
      norm = std::hypot(norm, image[i]);
    }
    if (!(norm > 0)) return 1;
    for (int i = 0; i < size; ++i) vector[i] = image[i] / norm;
    if (step >= settling) growth += std::log(norm);
  }
  return std::exp(growth / counted);
}

/// On residuals, in the inner product of the inverse diagonal, where the matrix is nearly normal.
double by_arnoldi(const weald::Operator& op, const Relaxation& relaxation, Vector r,
                  const Vector& inverse_diagonal) {
  Vector z = op.vector();
  Vector scratch = op.vector();
  std::vector<Vector> basis;
  weald::Matrix hessenberg(krylov_steps, krylov_steps);
  int size = 0;
  for (; size < krylov_steps; ++size) {
    z.assign_product(inverse_diagonal, r);
    const double norm = std::sqrt(r.dot(z));
    if (!(norm > (size == 0 ? 0 : 1e-4 * hessenberg(0, 0)))) break;
    if (size > 0) hessenberg(size, size - 1) = norm;
    r.scale(1 / norm);
    relaxation.apply(r, z, scratch);
    basis.push_back(std::exchange(r, op.vector()));
    op.apply(z, r);
    z.assign_product(inverse_diagonal, r);
    for (int i = 0; i <= size; ++i) {
      hessenberg(i, size) = z.dot(basis[i]);
      r.add(-hessenberg(i, size), basis[i]);
    }
  }
  return spectral_radius(hessenberg, size);
}

}  // namespace

double largest_eigenvalue(const weald::Operator& op, const Relaxation& relaxation) {
  const Vector computed = relaxation.solve ? op.inverse_diagonal() : Vector();
  const Vector& inverse_diagonal = relaxation.solve ? computed : relaxation.after;
  Vector residual = random_residual(op, inverse_diagonal);
  return relaxation.is_symmetric
             ? by_lanczos(op, relaxation, std::move(residual))
             : by_arnoldi(op, relaxation, std::move(residual), inverse_diagonal);
}

}  // namespace smoothing

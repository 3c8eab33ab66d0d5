// Sweeps of a relaxation R, accelerated by Chebyshev polynomials:
//
//   x[k+1] = x[k] + momentum[k] (x[k] - x[k-1]) + gain[k] R (b - A x[k])
//
// Each update is made inside the operator's loop, while the entries are still in cache.
#pragma once

#include <vector>

#include <weald/operator.hpp>

#include "smoothing/relaxation.hpp"

namespace smoothing {

/// Calls are collective.
class ChebyshevSweeps {
public:
  /// Damps evenly the eigenvalues of R A from the largest down to that over `range`.
  ChebyshevSweeps(const weald::Operator& op, Relaxation relaxation, int count, double range);

  /// From a first guess of zero.
  void solve(const weald::Vector& b, weald::Vector& x);
  /// From the guess in `x`, which must own its entries: they may be swapped for others.
  void improve(const weald::Vector& b, weald::Vector& x);
  /// b - A x, until the next call.
  const weald::Vector& residual(const weald::Vector& b, const weald::Vector& x);

private:
  struct Sweep {
    double momentum;
    double gain;
  };

  static std::vector<Sweep> first_kind(int count, double top, double range);

  template <class T>
  void sweep_points(const weald::Vector& b, weald::Vector* present, weald::Vector* previous,
                    bool has_guess);
  template <class T>
  void sweep_blocks(const weald::Vector& b, weald::Vector& result, bool has_guess);

  weald::Operator op_;
  Relaxation relaxation_;
  std::vector<Sweep> sweeps_;
  weald::Vector other_, image_;
  weald::Vector solved_;  // only for a relaxation that has a solve
};

}  // namespace smoothing

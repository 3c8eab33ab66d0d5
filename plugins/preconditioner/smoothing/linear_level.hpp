// The coarse level of a two-level method: the functions of degree 1 on the same mesh.
#pragma once

#include <weald/coarse_level.hpp>
#include <weald/operator.hpp>

namespace smoothing {

/// Calls are collective.
class LinearLevel {
public:
  /// `options` has those of weald::CoarseLevel.
  LinearLevel(const weald::Options& options, const weald::Operator& fine)
      : op_(fine.coarsened(1, fine.precision())),
        to_fine_(op_, fine),
        solver_(options, op_),
        b_(op_.vector()),
        x_(op_.vector()) {}

  void solve(const weald::Vector& residual) {
    to_fine_.restrict_to(residual, b_);
    solver_.apply(b_, x_);
    op_.constrain(x_);
  }

  /// Adds the latest solution, and constrains the sum.
  void add_to(weald::Vector& correction) const { to_fine_.prolong_add(x_, correction); }

private:
  weald::Operator op_;
  weald::Prolongation to_fine_;
  weald::CoarseLevel solver_;
  weald::Vector b_, x_;
};

}  // namespace smoothing

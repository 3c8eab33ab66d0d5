// Dual-primal finite element tearing and interconnecting (Farhat, Lesoinne, LeTallec, Pierson and
// Rixen 2001): conjugate gradients for the forces that close the gaps between subdomains, with the
// Dirichlet preconditioner.
//
// The multipliers are fully redundant, and never stored. A direction stands for the forces that it
// puts on the copies of the interface, and a residual for each copy's gap from their weighted mean.
// That mean is the primal iterate. Its residual is the assembled S gap, which the preconditioner
// needs anyway, so the iteration stops on the primal residual at no cost.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <weald/weald.hpp>

#include "../substructures/sizing.hpp"
#include "../substructures/substructures.hpp"

namespace {

using substructures::Substructures;
using substructures::Torn;
using weald::Progress;
using weald::Vector;

double local_dot(const Torn& left, const Torn& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

class FetiDp final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Exact solves on subdomains, and conjugate gradients for the forces between them.");
    substructures::describe_subdomains(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return substructures::assess_subdomains(options, system);
  }

  FetiDp(const weald::Options& options, const weald::Operator& op)
      : world_(op.context().world()),
        substructures_(options, op, Substructures::Schur::kept),
        r_(op.vector()),
        z_(op.vector()),
        p_(op.vector()),
        ap_(op.vector()) {}

  // The first solve is the last, unless round-off stops it or the system is not quite the one that
  // was factorised: its shift may differ, and its walls may slide. Rough solves then precondition
  // flexible conjugate gradients.
  Progress solve(const weald::Operator& a, const Vector& b, Vector& x,
                 const Progress& goal) override {
    constexpr double rough = 0.1;
    Progress progress{interconnect(b, x, goal), 0};
    a.constrain(x);
    a.apply(x, ap_);
    r_.assign({1.0 * b, -1.0 * ap_});
    for (double curvature = 0;;) {
      if (a.is_singular()) r_.remove_mean();
      progress.residual = r_.norm();
      report(progress.residual);
      if (progress.residual <= goal.residual || progress.iterations >= goal.iterations) break;

      const Progress inner{goal.iterations - progress.iterations,
                           std::max(rough * progress.residual, goal.residual)};
      progress.iterations += interconnect(r_, z_, inner);
      a.constrain(z_);
      p_.assign({1.0 * z_, (curvature > 0 ? -z_.dot(ap_) / curvature : 0) * p_});
      a.apply(p_, ap_);
      curvature = p_.dot(ap_);
      const double alpha = p_.dot(r_) / curvature;
      if (!(alpha > 0 && std::isfinite(alpha))) break;
      x.add(alpha, p_);
      r_.add(-alpha, ap_);
    }
    return progress;
  }

private:
  /// Solves the factorised system, and returns the iterations. The solve without forces counts as
  /// the first, and the caller reports the last.
  std::int64_t interconnect(const Vector& b, Vector& x, const Progress& goal) {
    const Torn& shares = substructures_.shares();
    substructures_.condense(b, gap_);
    substructures_.solve_torn(gap_);
    split(gap_, mean_);
    const double enough = std::max(goal.residual, round_off());
    forces_.assign(gap_.size(), 0);
    std::int64_t iterations = 1;
    for (double rho = 0;; ++iterations) {
      substructures_.apply_schur(gap_, loads_);
      residual_ = loads_;
      substructures_.assemble(residual_);
      std::array<double, 2> sums{local_dot(gap_, loads_), 0};
      for (std::size_t i = 0; i < shares.size(); ++i)
        sums[1] += shares[i] * residual_[i] * residual_[i];
      world_.sum_each(sums);
      const double norm = std::sqrt(sums[1]);
      if (!(norm > enough && sums[0] > 0) || iterations >= goal.iterations) break;
      report(norm);

      const double beta = iterations == 1 ? 0 : sums[0] / rho;
      rho = sums[0];
      for (std::size_t i = 0; i < shares.size(); ++i) {
        forces_[i] = loads_[i] - shares[i] * residual_[i] + beta * forces_[i];
      }
      response_ = forces_;
      substructures_.solve_torn(response_);
      const double alpha = rho / world_.sum(local_dot(forces_, response_));
      if (!(alpha > 0 && std::isfinite(alpha))) break;
      split(response_, mean_response_);
      for (std::size_t i = 0; i < shares.size(); ++i) {
        gap_[i] -= alpha * response_[i];
        mean_[i] -= alpha * mean_response_[i];
      }
    }
    substructures_.extend(mean_, x);
    return iterations;
  }

  /// Takes their mean out of the copies of each node.
  void split(Torn& values, Torn& mean) {
    mean = values;
    substructures_.average(mean);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] -= mean[i];
  }

  /// The residual of the gaps that round-off has left at the primal unknowns. No force closes them.
  double round_off() const {
    double sum = 0;
    for (std::size_t i = 0; i < mean_.size(); ++i)
      sum += std::pow(substructures_.diagonal()[i] * mean_[i], 2);
    return 4 * std::numeric_limits<double>::epsilon() * std::sqrt(world_.sum(sum));
  }

  weald::World world_;
  Substructures substructures_;
  Torn mean_, gap_, loads_, residual_, forces_, response_, mean_response_;
  Vector r_, z_, p_, ap_;
};

}  // namespace

WEALD_PLUGIN(FetiDp, "feti-dp")

// Preconditioned conjugate gradients (Hestenes and Stiefel 1952).

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>

#include <weald/weald.hpp>

namespace {

using weald::Progress;
using weald::Vector;

class ConjugateGradients final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Conjugate gradients, for a symmetric positive definite preconditioner.");
    schema.plugin("preconditioner", "Applied once in each iteration.", "preconditioner")
        .otherwise("multigrid");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return system.assess_symmetric(options["preconditioner"], "cg");
  }

  ConjugateGradients(const weald::Options& options, const weald::Operator& op)
      : preconditioner_(weald::make_preconditioner(options["preconditioner"], op)),
        r_(op.vector()),
        z_(op.vector()),
        p_(op.vector()) {}

  Progress solve(const weald::Operator& a, const Vector& b, Vector& x,
                 const Progress& goal) override {
    r_.assign(b);
    Progress progress{0, r_.norm()};
    const double near_round_off = 1e-9 * progress.residual;
    double rho = 0;
    double least = progress.residual;
    std::int64_t since_least = 0;
    while (progress.residual > goal.residual && progress.iterations < goal.iterations) {
      preconditioner_->apply(r_, z_);
      const double previous_rho = std::exchange(rho, r_.dot(z_));
      std::optional<Vector> kept;
      if (++since_least % patience == 0) kept.emplace(z_.similar()).assign(z_);
      if (progress.iterations == 0) {
        std::swap(p_, z_);
      } else {
        p_.assign({1.0 * z_, rho / previous_rho * p_});
      }
      Vector& ap = z_;
      a.apply(p_, ap);
      const double alpha = rho / p_.dot(ap);
      if (!(alpha > 0 && rho > 0 && std::isfinite(alpha))) break;
      x.add(alpha, p_);
      r_.add(-alpha, ap);
      // Round-off leaves a part in the null space, which no iteration can remove.
      if (progress.residual < near_round_off && a.is_singular()) r_.remove_mean();
      progress = {progress.iterations + 1, r_.norm()};
      report(progress.residual);
      if (progress.residual < 0.99 * least) {
        least = progress.residual;
        since_least = 0;
      }
      // The residual may stall for long while the error falls, but it then stays orthogonal to
      // the last preconditioned one. It does not if the preconditioner is unsymmetric after all.
      if (kept && std::abs(r_.dot(*kept)) > 0.1 * rho) break;
    }
    return progress;
  }

private:
  /// The iterations without progress between tests of whether there will be any.
  static constexpr std::int64_t patience = 50;

  std::unique_ptr<weald::Preconditioner> preconditioner_;
  Vector r_, z_, p_;
};

}  // namespace

WEALD_PLUGIN(ConjugateGradients, "cg")

// Conjugate gradients with all of an iteration's inner products in one reduction (Chronopoulos and
// Gear 1989). With z = M r and w = A z, the image s = A p follows by recurrence.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include <weald/simd.hpp>
#include <weald/weald.hpp>

namespace {

using weald::Progress;
using weald::Vector;

/// Inner products. Those after the first three give the norm of the next residual, which saves
/// applying the preconditioner once more only to learn that the iteration has converged.
enum Product : std::size_t { rz, wz, rr, rw, rs, ww, ws, ss, product_count };

class SingleReductionCg final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Conjugate gradients with one global reduction an iteration, for many ranks.");
    schema.plugin("preconditioner", "Applied once in each iteration.", "preconditioner")
        .otherwise("multigrid");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return system.assess_symmetric(options["preconditioner"], "single-reduction-cg");
  }

  SingleReductionCg(const weald::Options& options, const weald::Operator& op)
      : world_(op.context().world()),
        preconditioner_(weald::make_preconditioner(options["preconditioner"], op)),
        r_(op.vector()),
        z_(op.vector()),
        w_(op.vector()),
        p_(op.vector()),
        s_(op.vector()),
        layout_(r_.layout()) {}

  Progress solve(const weald::Operator& a, const Vector& b, Vector& x,
                 const Progress& goal) override {
    r_.assign(b);
    p_.set_zero();
    s_.set_zero();
    Progress progress{0, 0};
    double rho = 0;
    double curvature = 0;
    while (true) {
      preconditioner_->apply(r_, z_);
      a.apply(z_, w_);
      reduce();
      progress.residual = std::sqrt(sums_[rr]);
      if (progress.residual <= goal.residual || progress.iterations >= goal.iterations) break;

      const double beta = progress.iterations == 0 ? 0 : sums_[rz] / rho;
      rho = sums_[rz];
      curvature = sums_[wz] - beta * beta * curvature;
      const double alpha = rho / curvature;
      if (!(alpha > 0 && rho > 0 && std::isfinite(alpha))) break;
      update(alpha, beta, a.is_singular(), x);
      progress = {progress.iterations + 1, next_norm(alpha, beta)};
      report(progress.residual);
      if (progress.residual <= goal.residual || progress.iterations >= goal.iterations) break;
    }
    return progress;
  }

private:
  /// Collective. The products, and after them the sum of each component of the residual.
  void reduce() {
    using Pack = weald::Pack<double>;
    constexpr std::size_t lanes = weald::lanes_of<Pack>;
    const auto residual = r_.read();
    const auto direction = z_.read();
    const auto image = w_.read();
    const auto old_image = s_.read();
    sums_.assign(product_count + layout_.components, 0);
    for (int c = 0; c < layout_.components; ++c) {
      Pack parts[product_count + 1] = {};
      const auto add = [&](std::size_t i, Pack is_owned) {
        const Pack r = is_owned * weald::load<Pack>(residual.component(c) + i);
        const Pack w = is_owned * weald::load<Pack>(image.component(c) + i);
        const Pack s = is_owned * weald::load<Pack>(old_image.component(c) + i);
        const Pack z = weald::load<Pack>(direction.component(c) + i);
        const Pack terms[] = {r * z, w * z, r * r, r * w, r * s, w * w, w * s, s * s, r};
        for (std::size_t k = 0; k <= product_count; ++k) parts[k] += terms[k];
      };
      std::size_t i = 0;
      for (; i + lanes <= layout_.owned; i += lanes) add(i, Pack{} + 1);
      Pack last{};
      for (std::size_t lane = 0; i + lane < layout_.owned; ++lane) last[lane] = 1;
      if (i < layout_.owned) add(i, last);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        for (std::size_t k = 0; k < product_count; ++k) sums_[k] += parts[k][lane];
        sums_[product_count + c] += parts[product_count][lane];
      }
    }
    world_.sum_each(sums_);
  }

  /// Round-off leaves a part of the residual in the null space, which no iteration can remove.
  void update(double alpha, double beta, bool is_singular, Vector& solution) {
    const auto z = z_.read();
    const auto w = w_.read();
    const auto p = p_.write();
    const auto s = s_.write();
    const auto r = r_.write();
    const auto x = solution.write();
    for (int c = 0; c < layout_.components; ++c) {
      const double mean =
          is_singular ? sums_[product_count + c] / static_cast<double>(layout_.global_nodes) : 0;
      const std::size_t first = c * layout_.stride;
      const std::size_t last = first + layout_.nodes;
      for (std::size_t i = first; i < last; ++i) {
        p[i] = z[i] + beta * p[i];
        x[i] += alpha * p[i];
      }
      for (std::size_t i = first; i < last; ++i) {
        s[i] = w[i] + beta * s[i];
        r[i] -= alpha * s[i] + mean;
      }
    }
  }

  /// That of r - alpha (w + beta s), as far as the cancellation lets it be known.
  double next_norm(double alpha, double beta) const {
    const double along = sums_[rw] + beta * sums_[rs];
    const double step = sums_[ww] + beta * (2 * sums_[ws] + beta * sums_[ss]);
    return std::sqrt(std::max(sums_[rr] - alpha * (2 * along - alpha * step), 1e-12 * sums_[rr]));
  }

  weald::World world_;
  std::unique_ptr<weald::Preconditioner> preconditioner_;
  Vector r_, z_, w_, p_, s_;
  weald::Layout layout_;
  std::vector<double> sums_;
};

}  // namespace

WEALD_PLUGIN(SingleReductionCg, "single-reduction-cg")

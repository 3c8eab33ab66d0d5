// Conjugate gradients that solve exactly for one constant W in each group of elements: A-DEF2 of
// Tang, Nabben, Vuik and Erlangga (2009), as YALES2 uses it. With E = transpose(W) A W,
//
//   x0 = W inverse(E) transpose(W) b,    z = K r + W inverse(E) transpose(W) (r - A K r).

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include <weald/weald.hpp>

#include "../substructures/gathered_cholesky.hpp"
#include "../substructures/sizing.hpp"
#include "deflation_space.hpp"
#include "distributed_cg.hpp"

namespace deflation {
namespace {

using weald::Progress;
using weald::Vector;

/// Up to this many groups, the root's factor takes some hundred megabytes at most.
std::int64_t most_to_gather(int dimension) { return dimension == 2 ? 300'000 : 40'000; }

std::int64_t group_count(const weald::Options& options, const weald::Outline& system) {
  if (options.has("groups")) return options.integer("groups");
  return static_cast<std::int64_t>(
      substructures::stretches_of(system.dimension == 2 ? 64 : 200, system));
}

/// Collective. A spring on one group changes only the constant in the solution of a consistent
/// system.
void hold_first_group(const weald::Operator& op, CoarseMatrix& matrix) {
  const Vector diagonal = op.diagonal();
  const weald::Mesh mesh = op.context().mesh();
  if (mesh.first_element() > 0 || mesh.element_count() == 0) return;
  const auto entries = diagonal.read();
  matrix.entries.front() += *std::max_element(entries.begin(), entries.end());
}

class DeflatedCg final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Conjugate gradients that solve exactly for a constant in each group of elements.");
    schema
        .integer("groups",
                 "Equal stretches of the space-filling curve, counted over the whole mesh. By "
                 "default each has about 100 nodes in 2D, and 500 in 3D.")
        .at_least(1)
        .optional();
    schema.plugin("preconditioner", "Applied once in each iteration.", "preconditioner")
        .otherwise("jacobi");
    schema
        .choice("coarse",
                "Whether the groups' problem is gathered and factorised on one rank, or iterated "
                "on by all. `auto` gathers up to 300000 groups in 2D, and 40000 in 3D.",
                {"auto", "gathered", "distributed"})
        .otherwise("auto");
    schema
        .number(
            "coarse_tolerance",
            "A distributed coarse solve stops at this share of the present residual on the mesh.")
        .above(0)
        .below(1)
        .otherwise(1e-3);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    weald::Traits traits = system.assess_symmetric(options["preconditioner"], "deflated-cg");
    traits.needs_elements = 1;
    if (system.is_matrix == 0) substructures::expect_enough_elements(options, "groups", system);
    return traits;
  }

  DeflatedCg(const weald::Options& options, const weald::Operator& op)
      : context_(op.context()),
        preconditioner_(weald::make_preconditioner(options["preconditioner"], op)),
        coarse_tolerance_(options.number("coarse_tolerance")),
        r_(op.vector()),
        z_(op.vector()),
        p_(op.vector()),
        ap_(op.vector()),
        work_(op.vector()) {
    const substructures::Stretches groups(context_, group_count(options, weald::Outline(op)));
    CoarseMatrix matrix;
    space_.emplace(op, groups, matrix);
    for (int c = 0; c < r_.components(); ++c) {
      for (const std::int64_t group : matrix.groups)
        probe_.push_back(std::sin(static_cast<double>(group + 1)));
    }
    const bool is_small = groups.count() <= most_to_gather(context_.mesh().dimension());
    if (options.text("coarse") == "gathered" || (options.text("coarse") == "auto" && is_small)) {
      gather(options, op, matrix);
    } else {
      distributed_.emplace(context_.world(), groups, matrix, r_.components());
      inverse_diagonal_ = op.inverse_diagonal();
    }
  }

  Progress solve(const weald::Operator& a, const Vector& b, Vector& x,
                 const Progress& goal) override {
    const bool is_exact = has_same_images(a);
    const double near_round_off = 1e-6 * b.norm();
    set_coarse_goal(b);
    space_->restrict_to(b, coarse_);
    solve_coarse();
    space_->prolong_add(coarse_, x);
    a.apply(x, ap_);
    r_.assign({1.0 * b, -1.0 * ap_});

    Progress progress{0, r_.norm()};
    double curvature = 0;
    while (progress.residual > goal.residual && progress.iterations < goal.iterations) {
      precondition(is_exact);
      // This form of beta tolerates a coarse solve that is not exact.
      std::array<double, 2> products{};
      const std::array<const weald_vector*, 2> others{r_.handle(), ap_.handle()};
      z_.dots(others, products.data());
      const auto [rho, conjugacy] = products;
      if (progress.iterations == 0) {
        std::swap(p_, z_);
      } else {
        p_.assign({1.0 * z_, -conjugacy / curvature * p_});
      }
      a.apply(p_, ap_);
      curvature = p_.dot(ap_);
      const double alpha = rho / curvature;
      if (!(curvature > 0 && std::isfinite(alpha))) break;
      x.add(alpha, p_);
      r_.add(-alpha, ap_);
      // Round-off leaves a part in the null space, which no iteration can remove.
      if (progress.residual < near_round_off && a.is_singular()) r_.remove_mean();
      progress = {progress.iterations + 1, r_.norm()};
      report(progress.residual);
    }
    return progress;
  }

private:
  void gather(const weald::Options& options, const weald::Operator& op, CoarseMatrix& matrix) {
    std::vector<substructures::Name> names(matrix.groups.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = {matrix.groups[i], 0};
    if (op.is_singular()) hold_first_group(op, matrix);
    gathered_.emplace(context_.world(), names, matrix.cliques);
    substructures::expect_room(options["coarse"], op, gathered_->bytes(),
                               "Choose fewer groups, or set \"coarse: distributed\".");
    gathered_->factorise(matrix.entries);
  }

  /// Collective. Is A W still that of this system? Its shift may differ, and its walls may slide.
  bool has_same_images(const weald::Operator& a) {
    z_.set_zero();
    space_->prolong_add(probe_, z_);
    a.apply(z_, ap_);
    space_->image_of(probe_, work_);
    work_.add(-1, ap_);
    return work_.norm() <= 1e-9 * ap_.norm();
  }

  /// From r_ to z_. Exact deflation keeps transpose(W) r at zero. Otherwise a coarse solve comes
  /// first too, which makes this the balancing preconditioner: symmetric whatever the system.
  void precondition(bool is_exact) {
    set_coarse_goal(r_);
    space_->restrict_to(r_, coarse_);
    if (is_exact) {
      preconditioner_->apply(r_, z_);
    } else {
      restricted_ = coarse_;
      solve_coarse();
      space_->image_of(coarse_, work_);
      work_.assign({1.0 * r_, -1.0 * work_});
      preconditioner_->apply(work_, z_);
      coarse_.swap(restricted_);
    }
    space_->subtract_restricted_image(z_, coarse_);
    solve_coarse();
    space_->prolong_add(coarse_, z_);
  }

  /// Both residuals are scaled by their diagonals, so that jumps of a coefficient do not matter.
  void set_coarse_goal(const Vector& residual) {
    if (!distributed_) return;
    work_.assign_product(inverse_diagonal_, residual);
    coarse_goal_ = coarse_tolerance_ * coarse_tolerance_ * work_.dot(residual);
  }

  void solve_coarse() {
    const weald::Timer timer(context_, "coarse");
    if (gathered_) {
      gathered_->solve(coarse_, r_.components());
    } else {
      distributed_->solve(coarse_, coarse_goal_);
    }
  }

  weald::Context context_;
  std::unique_ptr<weald::Preconditioner> preconditioner_;
  double coarse_tolerance_;
  double coarse_goal_ = 0;
  std::optional<DeflationSpace> space_;
  std::optional<substructures::GatheredCholesky> gathered_;
  std::optional<DistributedCg> distributed_;
  Coarse coarse_, restricted_, probe_;
  Vector r_, z_, p_, ap_, work_, inverse_diagonal_;
};

}  // namespace
}  // namespace deflation

WEALD_PLUGIN(deflation::DeflatedCg, "deflated-cg")

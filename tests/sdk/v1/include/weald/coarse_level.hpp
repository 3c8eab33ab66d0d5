// The level of degree 1 that ends a multilevel preconditioner, with its options `coarse` and
// `coarse_ranks`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <weald/matrix_solver.hpp>

namespace weald {

/// Every call that computes is collective. The level works in double precision.
class CoarseLevel {
public:
  static void describe(Schema& schema) {
    schema
        .plugin("coarse",
                "Applied at degree 1. By default muelu, or cholesky up to 10000 unknowns in 2D and "
                "2500 in 3D.",
                "preconditioner")
        .optional();
    schema
        .either("coarse_ranks",
                "The ranks that the problem of degree 1 is gathered onto; all, if the run has no "
                "more. With auto, as many as suit the size of the problem and the choice of "
                "`coarse`.",
                [](Schema& forms) {
                  forms.choice("auto", "Chosen anew for each mesh.", {"auto"});
                  forms.integer("count", "At most this many.").at_least(1).at_most(1e9);
                })
        .otherwise("auto");
  }

  /// `system` is the fine one, or that of any level.
  static Traits assess(const Options& options, const Outline& system) {
    Traits traits;
    if (options.has("coarse")) traits.include(system.at_degree(1).assess(options["coarse"]));
    if (traits.needs_elements != 0 && ranks_given(options) > 0) {
      options["coarse_ranks"].fail(options["coarse"].text("type"), " works on elements, which ",
                                   "cannot be gathered. Leave coarse_ranks out, or choose muelu, ",
                                   "hypre or direct as `coarse`.");
    }
    traits.needs_elements = 1;
    return traits;
  }

  /// `op` has degree 1, in either precision.
  CoarseLevel(const Options& options, const Operator& op) : context_(op.context()) {
    const Timer timer(context_, "coarse");
    const Operator full = op.coarsened(1, Precision::full);
    b_ = full.vector();
    x_ = full.vector();
    const Layout layout = b_.layout();
    const Options choice =
        options.has("coarse")
            ? options["coarse"]
            : default_exact_or_amg(options, layout.global_nodes, context_.mesh().dimension());
    const int all = context_.world().size();
    int ranks = ranks_given(options);
    if (ranks == 0 && all > 1) {
      Outline system(full);
      system.machine_bytes = 0;  // Nodes may differ, and all ranks must come to one answer.
      ranks = best_rank_count(system.assess(choice), system.nodes, all);
    }
    if (ranks == 0 || ranks >= all) {
      in_place_ = make_preconditioner(choice, full);
      return;
    }
    gathered_.emplace(context_, choice, full.rows(),
                      MatrixShape{layout.components, full.is_singular(), ranks});
    owned_.resize(layout.components * layout.owned);
  }

  /// Overwrites `correction`.
  void apply(const Vector& residual, Vector& correction) {
    const Timer timer(context_, "coarse");
    b_.assign(residual);
    if (in_place_) {
      in_place_->apply(b_, x_);
    } else {
      apply_gathered();
    }
    correction.assign(x_);
  }

private:
  static int ranks_given(const Options& options) {
    const Options ranks = options["coarse_ranks"];
    return ranks.alternative() == "auto" ? 0 : static_cast<int>(ranks.integer());
  }

  void apply_gathered() {
    const Layout layout = b_.layout();
    for (int c = 0; c < layout.components; ++c) {
      std::copy_n(b_.read().component(c), layout.owned, owned_.data() + c * layout.owned);
    }
    gathered_->apply(owned_, owned_);
    for (int c = 0; c < layout.components; ++c) {
      std::copy_n(owned_.data() + c * layout.owned, layout.owned, x_.write().component(c));
    }
    x_.share_owned();
  }

  Context context_;
  Vector b_, x_;
  std::unique_ptr<Preconditioner> in_place_;
  std::optional<MatrixSolver> gathered_;
  std::vector<double> owned_;
};

}  // namespace weald

// The exact inverse, by a sparse factorisation from the Trilinos package Amesos2.
//
// Its solvers are serial, and its own gathering gives wrong solutions in Trilinos 13.2. So the rows
// are gathered here, and Amesos2 sees one rank only.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <limits>
#include <memory>
#include <vector>

#include <weald/algebraic_preconditioner.hpp>
#include <weald/matrix_solver.hpp>

#include "../../trilinos/direct_options.hpp"
#include "amesos_factors.hpp"
#ifdef HAVE_AMESOS2_TACHO
#include "tacho_factors.hpp"
#endif

namespace {

std::unique_ptr<direct::Factors> make_factors(const weald::Options& options,
                                              const weald::SparseRows& rows, int components) {
#ifdef HAVE_AMESOS2_TACHO
  if (options.text("method") == "tacho")
    return std::make_unique<direct::TachoFactors>(rows, components);
#endif
  return std::make_unique<direct::AmesosFactors>(options, rows, components);
}

/// The entries of a Cholesky factor after a minimum-degree ordering, fitted to runs on squares and
/// cubes. A slender domain has fewer.
double factor_entries(const weald::Outline& system) {
  const double n = std::max(system.nodes, 2.0);
  return n * (system.dimension == 2 ? 4 * std::log2(n) : 4 * std::sqrt(n));
}

class Direct final : public weald::AlgebraicPreconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Solves exactly, by a sparse factorisation from Amesos2 on one rank.");
    trilinos::describe_factorisation(schema);
    describe_matrix(schema, "exact");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    direct::AmesosFactors::choose(
        options, trilinos::make_matrix(trilinos::trial_rows(2), trilinos::this_rank_alone()));
    weald::Traits traits;
    traits.bytes = bytes_if_they_fit(options, system);
    traits.rows_per_rank = std::numeric_limits<double>::infinity();
    return traits;
  }

  Direct(const weald::Options& options, const weald::Operator& op)
      : AlgebraicPreconditioner(op), gathering_(op.context(), layout().owned, 1) {
    // Adaptation may have enlarged the mesh since it was assessed.
    world().on_root([&] { bytes_if_they_fit(options, weald::Outline(op)); });
    const weald::SparseRows rows = gathering_.gather(rows_of(options, op));
    world().on_root([&] { factorise(options, rows); });
  }

private:
  static double bytes_if_they_fit(const weald::Options& options, const weald::Outline& system) {
    const double entries = factor_entries(system);
    const double bytes =
        (options.text("method") == "tacho" ? 12 : 26) * entries + 50 * entries_of(options, system);
    const auto refuse = [&](const auto&... reason) {
      options.fail("a direct solve of about ", std::fixed, std::setprecision(0), system.nodes,
                   " unknowns needs about ", std::ceil(bytes / (1 << 30)),
                   " GiB of memory on one rank, ", reason...,
                   ". Choose cg with multigrid, and for a coarse level muelu or hypre.");
    };
    if (system.machine_bytes > 0 && bytes > 0.9 * system.machine_bytes) {
      refuse("and its node has ", system.machine_bytes / (1 << 30), " GiB");
    }
    if (entries > std::numeric_limits<std::int32_t>::max()) refuse("more than Amesos2 can index");
    return bytes;
  }

  void factorise(const weald::Options& options, const weald::SparseRows& rows) {
    try {
      factors_ = make_factors(options, rows, layout().components);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw weald::Error(
          weald::Fault::numerics, options.where(), ": direct could not factorise the matrix (",
          trilinos::reason_of(error),
          "). Check the signs of the coefficients, and that the boundary fixes the solution.");
    }
    whole_.resize(layout().components * layout().global_nodes);
  }

  void solve(weald::Span<const double> right_side, weald::Span<double> solution) override {
    const auto stride = static_cast<std::size_t>(layout().global_nodes);
    gathering_.gather(right_side.data(), layout().components, whole_.data(), stride);
    if (factors_) factors_->solve(whole_.data());
    gathering_.scatter(whole_.data(), stride, layout().components, solution.data());
  }

  weald::Gathering gathering_;
  // On the root:
  std::unique_ptr<direct::Factors> factors_;
  std::vector<double> whole_;
};

}  // namespace

WEALD_PLUGIN(Direct, "direct")

// Algebraic multigrid by smoothed aggregation (Vaněk, Mandel and Brezina 1996), from Trilinos.
#include <memory>
#include <stdexcept>

#include <weald/algebraic_preconditioner.hpp>

#include "../../trilinos/parameters.hpp"
#include "hierarchy.hpp"
#include "settings.hpp"

namespace {

class SmoothedAggregation final : public weald::AlgebraicPreconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("One cycle of MueLu's algebraic multigrid, by smoothed aggregation.");
    describe_matrix(schema, "low-order");
    schema
        .text("parameters",
              "MueLu's parameters by name, as in {\"cycle type\": V, \"aggregation: drop tol\": "
              "0.02}. Ifpack2's, such as \"relaxation: sweeps\", go to the smoother. The defaults "
              "are a W-cycle of smoothed aggregation with two sweeps of symmetric Gauss-Seidel, "
              "repartitioned on more than 16 ranks. The coarsest level is always solved exactly, "
              "and parameters that read or write files are refused.")
        .named()
        .otherwise("{}");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    const weald::Options given = options["parameters"];
    weald::Traits traits;
    if (given.size() > 0) {
      blaming(given, [&] { muelu::Hierarchy::try_out(muelu::read_settings(given, 1)); });
      muelu::judge_symmetry(given, traits);
    }
    traits.rows_per_rank = 1000;
    traits.bytes = 45 * entries_of(options, system);
    return traits;
  }

  SmoothedAggregation(const weald::Options& options, const weald::Operator& op)
      : AlgebraicPreconditioner(op) {
    const weald::Options given = options["parameters"];
    const auto settings = muelu::read_settings(given, world().size());
    blaming(given, [&] {
      hierarchy_ = std::make_unique<muelu::Hierarchy>(rows_of(options, op), layout().components,
                                                      world(), settings);
    });
  }

private:
  template <class Work>
  static void blaming(const weald::Options& given, Work work) {
    try {
      work();
    } catch (const std::logic_error& error) {
      if (given.size() == 0) throw;
      given.fail("MueLu refused these parameters: ", trilinos::reason_of(error));
    }
  }

  void solve(weald::Span<const double> right_side, weald::Span<double> solution) override {
    hierarchy_->cycle(right_side.data(), solution.data());
  }

  std::unique_ptr<muelu::Hierarchy> hierarchy_;
};

}  // namespace

WEALD_PLUGIN(SmoothedAggregation, "muelu")

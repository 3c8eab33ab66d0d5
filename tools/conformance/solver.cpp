// Measures how far a solver strays from its contract.
#include <algorithm>
#include <cstdint>
#include <string>

#include <weald/kinds/output.hpp>
#include <weald/kinds/solver.hpp>

#include "flaws.hpp"
#include "systems.hpp"

namespace {

using conformance::Flaws;

class SolverProbe final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Gives a solver random right-hand sides.");
    schema.plugin("of", "The solver.", "solver");
  }

  SolverProbe(const weald::Options& options, const weald::Context& context)
      : context_(context), name_(options.text("name")), choice_(options["of"]) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    Flaws flaws({"residual", "iteration limit", "repetition", "shared nodes"});
    for (const weald::Operator& op : conformance::systems_on(context_)) probe(op, flaws);
    flaws.record(context_, name_);
  }

private:
  void probe(const weald::Operator& op, Flaws& flaws) const {
    const auto solver = weald::make_solver(choice_, op);
    const weald::Vector right_side = conformance::random_residual(op, 1);
    const weald::Progress goal{1000, 1e-4 * right_side.norm()};
    weald::Vector solution = op.vector();
    const weald::Progress reached = solver->solve(op, right_side, solution, goal);
    flaws.note("shared nodes", conformance::disagreement(solution));

    weald::Vector residual = op.vector();
    op.apply(solution, residual);
    residual.add(-1, right_side);
    conformance::reduce(op, residual);
    flaws.note("residual", residual.norm() / std::max(reached.residual, goal.residual));

    weald::Vector other = op.vector();
    const weald::Progress cut_short =
        solver->solve(op, conformance::random_residual(op, 2), other, {2, 1e-8 * goal.residual});
    flaws.note("iteration limit", static_cast<double>(cut_short.iterations - 2));

    other.set_zero();
    solver->solve(op, right_side, other, goal);
    flaws.note("repetition", conformance::largest_difference(solution, other) / solution.norm());
  }

  weald::Context context_;
  std::string name_;
  weald::Options choice_;
};

}  // namespace

WEALD_PLUGIN(SolverProbe, "conformance-solver")

// A direct solve. The factors are those of the preconditioner `direct`, and conjugate gradients
// refine their solution: against round-off, and because the matrix that was factorised has its
// shift rounded, and knows of no sliding boundary.
#include <memory>
#include <string>

#include <weald/weald.hpp>

#include "../../trilinos/direct_options.hpp"

namespace {

weald::Options refinement_for(const weald::Options& options) {
  const weald::Options given = options["parameters"];
  weald::JsonObject parameters;
  for (std::size_t i = 0; i < given.size(); ++i) {
    parameters.set(given.key(i), weald::json_string(given.at(i).text()));
  }
  return options.parse_plugin(
      "solver", weald::concat("{type: cg, preconditioner: {type: direct, method: ",
                              options.text("method"), ", parameters: ", parameters.json(), "}}"));
}

class Direct final : public weald::Solver {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("A sparse factorisation from Amesos2 on one rank, with iterative refinement.");
    trilinos::describe_factorisation(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return system.assess(refinement_for(options));
  }

  Direct(const weald::Options& options, const weald::Operator& op)
      : refinement_(weald::make_solver(refinement_for(options), op)) {}

  weald::Progress solve(const weald::Operator& system, const weald::Vector& right_side,
                        weald::Vector& solution, const weald::Progress& goal) override {
    refinement_->report_to(listener());
    return refinement_->solve(system, right_side, solution, goal);
  }

private:
  std::unique_ptr<weald::Solver> refinement_;
};

}  // namespace

WEALD_PLUGIN(Direct, "direct")

// Static condensation with the low-energy block preconditioner (Sherwin and Casarin 2001), as a
// preconditioner of the whole system:
//
//   interior^-1  +  H (P linear^-1 P^T  +  R blocks^-1 R^T) H^T
//
// H extends values on the elements' surfaces into their interiors with the least energy, and P
// interpolates from degree 1. R changes the basis on the surfaces: it spreads the function of each
// vertex, and of each mode of an edge, over the edges and faces that meet it, again with the least
// energy. That leaves the vertices, edges and faces so weakly coupled that each is solved alone.

#include <optional>

#include <weald/weald.hpp>

#include "condensed_system.hpp"
#include "smoothing/linear_level.hpp"

namespace {

using weald::Vector;

class LowEnergy final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Static condensation with blocks for each vertex, edge and face in a low-energy basis, and "
        "a coarse level. Symmetric.");
    weald::CoarseLevel::describe(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    return weald::CoarseLevel::assess(options, system);
  }

  LowEnergy(const weald::Options& options, const weald::Operator& served)
      : op_(served.coarsened(served.degree(), weald::Precision::single)),
        linear_(options, op_),
        residual_(op_.vector()),
        condensed_(op_.vector()),
        solution_(op_.vector()) {
    if (op_.degree() > 1) system_.emplace(op_);
  }

  void apply(const Vector& residual, Vector& correction) override {
    const weald::Timer timer(op_.context(), "low-energy");
    residual_.assign(residual);
    if (system_) {
      system_->condense(residual_, condensed_);
      linear_.solve(condensed_);
      system_->solve_blocks(condensed_, solution_);
      linear_.add_to(solution_);
      system_->fill_interiors(residual_, solution_);
    } else {
      linear_.solve(residual_);
      solution_.set_zero();
      linear_.add_to(solution_);
    }
    correction.assign(solution_);
  }

private:
  weald::Operator op_;
  smoothing::LinearLevel linear_;
  std::optional<low_energy::CondensedSystem> system_;  // Degree 1 is all coarse level.
  Vector residual_, condensed_, solution_;
};

}  // namespace

WEALD_PLUGIN(LowEnergy, "low-energy")

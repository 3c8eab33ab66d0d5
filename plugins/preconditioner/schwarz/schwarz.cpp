// Two-level overlapping Schwarz: a solve on each element by fast diagonalisation, and one at degree
// 1 (Lottes and Fischer 2005).

#include <optional>

#include <weald/weald.hpp>

#include "smoothing/element_solves.hpp"
#include "smoothing/linear_level.hpp"

namespace {

using weald::Vector;

class Schwarz final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Overlapping element solves by fast diagonalisation, and a coarse level. As the smoother "
        "of multigrid it has no coarse level of its own.");
    schema
        .choice("weighting",
                "Where elements overlap, symmetric weights their residuals and their solutions "
                "alike. Restricted weights the solutions alone, and needs gmres.",
                {"symmetric", "restricted"})
        .otherwise("symmetric");
    weald::CoarseLevel::describe(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    weald::Traits traits = weald::CoarseLevel::assess(options, system);
    if (smoothing::weighting_of(options) == smoothing::Weighting::restricted) {
      traits.not_symmetric(options["weighting"], "set \"weighting: symmetric\"");
    }
    return traits;
  }

  Schwarz(const weald::Options& options, const weald::Operator& op)
      : op_(op), linear_(options, op), scratch_(op.vector()) {
    if (op.degree() > 1)
      elements_ = smoothing::element_solves(op, smoothing::weighting_of(options));
  }

  void apply(const Vector& residual, Vector& correction) override {
    const weald::Timer timer(op_.context(), "schwarz");
    if (elements_) {
      elements_->apply(residual, correction, scratch_);
    } else {
      correction.set_zero();
    }
    linear_.solve(residual);
    linear_.add_to(correction);
  }

private:
  weald::Operator op_;
  smoothing::LinearLevel linear_;
  std::optional<smoothing::Relaxation> elements_;  // Degree 1 is all coarse level.
  Vector scratch_;
};

}  // namespace

WEALD_PLUGIN(Schwarz, "schwarz")

// One V-cycle through ever lower degrees on the same mesh, in single precision, with an algebraic
// solver at degree 1. It is symmetric if its smoother and that solver are.

#include <optional>
#include <vector>

#include <weald/coarse_level.hpp>
#include <weald/weald.hpp>

#include "smoother.hpp"

namespace {

using weald::Operator;
using weald::Precision;
using weald::Vector;

/// The next level below one of `degree`.
int degree_below(const weald::Options& options, int degree) {
  if (!options.has("degrees")) return (degree + 1) / 2;
  for (const weald::Options listed : options["degrees"]) {
    if (listed.integer() < degree) return static_cast<int>(listed.integer());
  }
  return 1;
}

struct Level {
  explicit Level(const Operator& of) : op(of), b(op.vector()), x(op.vector()) {}

  Operator op;
  Vector b, x;
  // On all levels but the coarsest:
  std::optional<smoothing::ChebyshevSweeps> smoother;
  std::optional<weald::Prolongation> from_below;
};

class Multigrid final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("A V-cycle in single precision, through lower degrees down to 1.");
    multigrid::Smoother::describe(schema);
    schema
        .integer("degrees",
                 "Those of the coarser levels, falling, as in [3, 1]. Any that are not below the "
                 "case's are passed over, and 1 is always the last. By default each is half the "
                 "one above, rounded up.")
        .at_least(1)
        .at_most(weald::max_degree)
        .list()
        .optional();
    weald::CoarseLevel::describe(schema);
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& system) {
    for (std::size_t i = 1; options.has("degrees") && i < options["degrees"].size(); ++i) {
      const weald::Options degrees = options["degrees"];
      if (degrees.at(i).integer() >= degrees.at(i - 1).integer()) {
        degrees.at(i).fail("each degree must be below the one before it, as in [4, 2, 1].");
      }
    }
    weald::Traits traits = weald::CoarseLevel::assess(options, system);
    traits.include(multigrid::Smoother::assess(options, system));
    return traits;
  }

  Multigrid(const weald::Options& options, const Operator& op) : context_(op.context()) {
    levels_.emplace_back(op.coarsened(op.degree(), Precision::single));
    const multigrid::Smoother smoother(options, levels_.back().op);
    while (levels_.back().op.degree() > 1) {
      const Operator fine = levels_.back().op;
      const Operator coarse =
          fine.coarsened(degree_below(options, fine.degree()), Precision::single);
      levels_.back().smoother = smoother.on(fine);
      levels_.back().from_below.emplace(coarse, fine);
      levels_.emplace_back(coarse);
    }
    coarse_.emplace(options, levels_.back().op);
  }

  void apply(const Vector& residual, Vector& correction) override {
    const weald::Timer timer(context_, "multigrid");
    Level& finest = levels_.front();
    finest.b.assign(residual);
    cycle(0);
    finest.op.constrain(finest.x);
    correction.assign(finest.x);
  }

private:
  /// From the level's b to its x.
  void cycle(std::size_t index) {
    Level& level = levels_[index];
    if (index + 1 == levels_.size()) {
      coarse_->apply(level.b, level.x);
      return;
    }
    Level& below = levels_[index + 1];
    level.smoother->solve(level.b, level.x);
    level.from_below->restrict_to(level.smoother->residual(level.b, level.x), below.b);
    cycle(index + 1);
    below.op.constrain(below.x);
    level.from_below->prolong_add(below.x, level.x);
    level.smoother->improve(level.b, level.x);
  }

  weald::Context context_;
  std::vector<Level> levels_;
  std::optional<weald::CoarseLevel> coarse_;
};

}  // namespace

WEALD_PLUGIN(Multigrid, "multigrid")

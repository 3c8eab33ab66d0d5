// Measures how far a preconditioner strays from its contract, and from what it says of itself.
#include <cmath>
#include <cstdint>
#include <string>

#include <weald/kinds/output.hpp>
#include <weald/kinds/preconditioner.hpp>

#include "flaws.hpp"
#include "systems.hpp"

namespace {

using conformance::Flaws;

class PreconditionerProbe final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Applies a preconditioner to random vectors.");
    schema.plugin("of", "The preconditioner.", "preconditioner");
  }

  PreconditionerProbe(const weald::Options& options, const weald::Context& context)
      : context_(context), name_(options.text("name")), choice_(options["of"]) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    Flaws flaws({"symmetry", "linearity", "sign", "repetition", "shared nodes"});
    for (const weald::Operator& op : conformance::systems_on(context_)) probe(op, flaws);
    flaws.record(context_, name_);
  }

private:
  void probe(const weald::Operator& op, Flaws& flaws) const {
    const weald::Traits traits = weald::Outline(op).assess(choice_);
    const auto preconditioner = weald::make_preconditioner(choice_, op);
    const auto image = [&](const weald::Vector& residual, weald::Vector correction) {
      preconditioner->apply(residual, correction);
      flaws.note("shared nodes", conformance::disagreement(correction));
      conformance::reduce(op, correction);
      return correction;
    };
    const weald::Vector x = conformance::random_residual(op, 1);
    const weald::Vector y = conformance::random_residual(op, 2);
    const weald::Vector mx = image(x, op.vector());
    const weald::Vector my = image(y, op.vector());

    const weald::Vector again = image(x, conformance::random_residual(op, 3));
    flaws.note("repetition", conformance::largest_difference(mx, again) / mx.norm());
    if (!traits.is_linear()) return;

    weald::Vector sum = op.vector();
    sum.assign({1.0 * x, -3.0 * y});
    weald::Vector excess = image(sum, op.vector());
    excess.assign({1.0 * excess, -1.0 * mx, 3.0 * my});
    flaws.note("linearity", excess.norm() / mx.norm());
    if (!traits.is_symmetric()) return;

    const double xx = x.dot(mx);
    const double yy = y.dot(my);
    flaws.note("sign", xx > 0 && yy > 0 ? 0 : 1);
    flaws.note("symmetry", std::abs(x.dot(my) - y.dot(mx)) / std::sqrt(std::abs(xx * yy)));
  }

  weald::Context context_;
  std::string name_;
  weald::Options choice_;
};

}  // namespace

WEALD_PLUGIN(PreconditionerProbe, "conformance-preconditioner")

// -div(diffusivity grad u) + reaction u = source, in the weak form
//
//   (diffusivity grad u, grad v) + (reaction u, v) + <transfer u, v>
//       = (source, v) + <flux + transfer ambient, v>.

#include <array>
#include <cmath>
#include <optional>

#include <weald/linear_solve.hpp>
#include <weald/volume_mean.hpp>
#include <weald/weald.hpp>

#include "../transport/diffusion.hpp"

namespace {

using weald::Formula;
using weald::Schema;
using weald::Vector;

class Poisson final : public weald::SteadyPhysics {
public:
  static void describe(Schema& schema) {
    schema.summary("Steady diffusion: -div(diffusivity grad u) + reaction u = source.");
    schema.expression("diffusivity", "It may jump at the faces of elements.").above(0).otherwise(1);
    schema.expression("reaction", "The rate at which u is lost.").at_least(0).otherwise(0);
    schema.expression("source", "The right-hand side.").otherwise(0);
    schema
        .either(
            "boundary",
            "A condition for each boundary, or for `default`. If neither these nor the reaction "
            "fix the level of u, its mean is zero.",
            transport::describe_scalar_conditions)
        .per_boundary();
    schema.integer("repeat", "Solves this many times, each from zero, for timing.")
        .at_least(1)
        .otherwise(1);
    schema.group("solvers", "The solver of each linear system.", [](Schema& solvers) {
      solvers.plugin("u", "Solves for u.", "solver").otherwise("{type: cg, tolerance: 1e-10}");
    });
  }

  Poisson(const weald::Options& options, const weald::Context& context)
      : context_(context),
        diffusion_(context, options),
        reaction_(context, options.expression("reaction")),
        repeats_(options.integer("repeat")),
        u_(context.state().vector("u", 1)),
        solve_(context, "u", options["solvers"]["u"]),
        fields_(context.space()) {
    fields_.add("u", 1, u_);
  }

  void rebuild() override {
    weald::HelmholtzForm form = diffusion_.form(0, false);
    form.shift = 1;
    context_.world().together(
        [&] { form.reaction = transport::sample_coefficient(context_, reaction_, 0, true); });
    load_ = context_.space().vector();
    diffusion_.load(0, load_);
    diffusion_.rebuild();
    diffusion_.values(0);
    solve_.rebuild(form);
    mean_.reset();
    if (solve_.system().is_singular()) balance_load(mean_.emplace(context_));
  }

  void initialise() override {
    Vector right_side = load_.similar();
    for (std::int64_t repeat = 0; repeat < repeats_; ++repeat) {
      right_side.assign(load_);
      solve_.solve(right_side, u_, weald::LinearSolve::Guess::zero, diffusion_.values(0));
    }
    if (mean_) mean_->remove_from(u_);
  }

  double bytes_per_node() const override { return 100; }

private:
  /// Where nothing can leave, a solution exists only if the sources and the fluxes add up to zero.
  void balance_load(const weald::VolumeMean& mean) {
    std::array<double, 2> sums{};
    auto& [net, gross] = sums;
    {
      const auto load = load_.read();
      for (std::size_t i = 0, owned = load_.layout().owned; i < owned; ++i) {
        net += load[i];
        gross += std::abs(load[i]);
      }
    }
    context_.world().sum_each(sums);
    load_.add(-net / mean.volume(), mean.weights());
    if (std::abs(net) <= 1e-3 * gross) return;
    context_.warn(weald::concat("The source and the fluxes add up to ", net,
                                ", but no value, transfer or reaction lets ",
                                "that out. It is taken from the source, evenly over the domain."));
  }

  weald::Context context_;
  transport::Diffusion diffusion_;
  Formula reaction_;
  std::int64_t repeats_;
  Vector u_;
  weald::LinearSolve solve_;
  weald::PublishedFields fields_;
  Vector load_;
  std::optional<weald::VolumeMean> mean_;
};

}  // namespace

WEALD_PLUGIN(Poisson, "poisson")

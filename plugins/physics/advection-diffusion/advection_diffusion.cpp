// One scalar in a given flow. transport/scalar.hpp has the method.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <weald/kinds/physics.hpp>

#include "../transport/scalar.hpp"

namespace {

using weald::Schema;

class AdvectionDiffusion final : public weald::Physics {
public:
  static void describe(Schema& schema) {
    schema.summary(
        "du/dt + velocity . grad u = div(diffusivity grad u) + source, third order in time.");
    schema.expression("velocity", "The flow that carries u.").per_dimension().otherwise(0);
    transport::describe_scalar(schema);
    schema.group("initial", "The state at time zero.", [](Schema& initial) {
      initial.expression("u", "The boundaries' values override it.").otherwise(0);
      weald::StoredState::describe(initial);
    });
    schema.group("solvers", "The solver of each linear system.", [](Schema& solvers) {
      solvers.plugin("u", "Solves for u.", "solver").otherwise(transport::default_scalar_solver);
    });
  }

  AdvectionDiffusion(const weald::Options& options, const weald::Context& context)
      : context_(context),
        formulas_(weald::Formula::each(context, options["velocity"])),
        velocity_varies_(std::any_of(formulas_.begin(), formulas_.end(),
                                     [](auto& it) { return it.expression().uses_time(); })),
        calculus_(transport::Calculus::create(context)),
        multistep_(context),
        u_(context, "u", multistep_.add("u", "u", 1), options, options["solvers"]["u"]),
        initial_(options["initial"], context),
        time_(context.state().scalars("time", 1)) {
    initial_.add("u", options["initial"]["u"], !options["initial"]["u"].is_default());
    initial_.check();
    multistep_.depend_on(u_.dependence() | transport::Dependence{velocity_varies_});
  }

  void rebuild() override {
    multistep_.rebuild();
    u_.rebuild();
    velocity_ = context_.space().vector(calculus_->dimension());
    velocity_time_.reset();
  }

  void initialise() override { u_.initialise(initial_, 0); }

  weald::Pace pace() override {
    move_velocity_to(time_[0]);
    if (multistep_.has_begun()) return {rate_, 0.5, multistep_.longest_step()};
    const double resting_step = multistep_.resting_step(u_.largest_diffusivity());
    return {rate_, 0.5, multistep_.first_step(resting_step, rate_)};
  }

  double imposed_rate(double time) override {
    move_velocity_to(time);
    return rate_;
  }

  void advance(double time, double step) override {
    u_.linear_solve().aim_at(multistep_.tolerance_share());
    multistep_.advance(time, step, [this](const transport::TimeScheme& scheme, double at) {
      move_velocity_to(at);
      u_.find_explicit_terms(scheme, at, *calculus_, velocity_);
      u_.solve(scheme, at);
    });
    time_[0] = time + step;
  }

  double change() override { return multistep_.change(); }
  double bytes_per_node() const override { return 170; }

private:
  void move_velocity_to(double time) {
    if (velocity_time_ && (*velocity_time_ == time || !velocity_varies_)) return;
    transport::interpolate(context_, formulas_, time, velocity_);
    rate_ = calculus_->cfl_rate(velocity_);
    velocity_time_ = time;
  }

  weald::Context context_;
  std::vector<weald::Formula> formulas_;
  bool velocity_varies_;
  std::unique_ptr<transport::Calculus> calculus_;
  transport::Multistep multistep_;
  transport::Scalar u_;
  weald::InitialState initial_;
  weald::Span<double> time_;  // of the state

  weald::Vector velocity_;
  std::optional<double> velocity_time_;
  double rate_ = 0;
};

}  // namespace

WEALD_PLUGIN(AdvectionDiffusion, "advection-diffusion")

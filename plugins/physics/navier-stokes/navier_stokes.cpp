// Incompressible flow of unit density, du/dt + (u . grad) u = -grad p + viscosity laplace u + f, by
// velocity correction (Karniadakis, Israeli and Orszag 1991) with both fields at one degree.
//
// With du/dt = shift u - history, and F = history + f - (u* . grad) u* at the extrapolated velocity
// u*, a step solves for the pressure and then for the velocity, whose boundary values are g:
//
//   (grad p, grad q) = (F, grad q) - viscosity <n x curl u*, grad q> - shift <g . n, q>
//   shift (u, v) + viscosity (grad u, grad v) = (F - grad p, v) + <viscosity du/dn, v>
//
// The last term is an outflow's. The scalars go first, so that f sees their new values. Right-hand
// sides stay weak throughout, since hanging nodes leave no diagonal mass matrix to divide by.

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include <weald/kinds/physics.hpp>
#include <weald/volume_mean.hpp>

#include "../transport/scalar.hpp"
#include "body_force.hpp"
#include "bulk_velocity.hpp"
#include "conditions.hpp"
#include "eddy_viscosity.hpp"
#include "flow_fields.hpp"
#include "flow_kernels.hpp"
#include "outflow.hpp"

namespace navier_stokes {
namespace {

using transport::TimeScheme;
using weald::Vector;
using Guess = weald::LinearSolve::Guess;

void add_constant(double constant, Vector& scalar) {
  if (constant == 0) return;
  const auto values = scalar.write();
  for (std::size_t k = 0, count = scalar.layout().nodes; k < count; ++k) values[k] += constant;
}

class NavierStokes final : public weald::Physics {
public:
  static void describe(weald::Schema& schema) { describe_flow(schema); }

  NavierStokes(const weald::Options& options, const weald::Context& context);

  void rebuild() override;
  void initialise() override;
  weald::Pace pace() override;
  double imposed_rate(double time) override;
  void advance(double time, double step) override;
  double change() override { return multistep_.change(); }
  void report() override {
    if (bulk_) bulk_->report();
  }
  double bytes_per_node() const override;

private:
  void solve_step(const TimeScheme& scheme, double time);
  void solve_scalars(const TimeScheme& scheme, double time);
  /// Sets momentum_ and divergence_ from u* and history_, and returns the forces in them.
  Forces find_explicit_terms(const Vector& u, double time, const Point& driving_force);
  void add_eddy_stress(const Vector& u);
  /// `factor` times `g` stands for the boundary's acceleration.
  void solve_pressure(const TimeScheme& scheme, double time, double factor, const Vector* g);
  void solve_velocity(const TimeScheme& scheme, const Vector* g);

  void solve_initial_pressure();
  double first_step();
  void aim_solves_at(double share);
  void add_scalars(const weald::Options& options);

  weald::Context context_;
  int dimension_;
  double viscosity_;
  weald::InitialState initial_;  // the velocity, and then the scalars
  std::unique_ptr<transport::Calculus> calculus_;
  FlowKernels kernels_;
  Faces faces_;
  Conditions conditions_;
  Outflow outflow_;

  // The state.
  transport::Multistep multistep_;
  transport::Levels& velocity_;
  Vector pressure_;
  weald::LinearSolve pressure_solve_, velocity_solve_;
  std::deque<transport::Scalar> scalars_;
  std::optional<BulkVelocity> bulk_;

  std::optional<EddyViscosity> les_;
  weald::PublishedFields fields_;
  std::optional<FlowFields> derived_fields_;
  std::optional<BodyForce> force_;

  // Derived by rebuild().
  Vector history_, momentum_, divergence_, scalar_load_;
  std::optional<weald::VolumeMean> mean_;
  std::optional<double> rate_;
};

NavierStokes::NavierStokes(const weald::Options& options, const weald::Context& context)
    : context_(context),
      dimension_(context.mesh().dimension()),
      viscosity_(options.number("viscosity")),
      initial_(options["initial"], context),
      calculus_(transport::Calculus::create(context)),
      kernels_(context, *calculus_),
      faces_(context),
      conditions_(context, options["boundary"], faces_),
      outflow_(context, options["boundary"], faces_),
      multistep_(context),
      velocity_(multistep_.add("velocity", "velocity", dimension_)),
      pressure_(context.state().vector("pressure", 1)),
      pressure_solve_(context, "pressure", options["solvers"]["pressure"]),
      velocity_solve_(context, "velocity", options["solvers"]["velocity"], dimension_),
      fields_(context.space()) {
  check_options(options, context);
  if (options.has("les")) les_.emplace(context, options["les"], *calculus_);
  if (options.has("bulk_velocity")) {
    bulk_.emplace(context, options["bulk_velocity"],
                  BulkVelocity::Step{&kernels_, &pressure_solve_, &velocity_solve_, &mean_});
  }
  fields_.add("pressure", 1, pressure_);
  derived_fields_.emplace(context, velocity_, viscosity_, les_ ? &*les_ : nullptr, faces_,
                          conditions_.kinds());
  const weald::Options velocity = options["initial"]["velocity"];
  for (int i = 0; i < dimension_; ++i) {
    initial_.add(weald::concat("velocity_", "xyz"[i]), velocity.at(i), !velocity.is_default());
  }
  if (options.has("scalars")) add_scalars(options);
  initial_.check();
  force_.emplace(context, options);
  multistep_.depend_on({conditions_.uses_time() || outflow_.uses_time() || force_->uses_time(),
                        force_->uses_fields()});
  for (const transport::Scalar& scalar : scalars_) multistep_.depend_on(scalar.dependence());
}

// All are published before any is made, since one's source may use another.
void NavierStokes::add_scalars(const weald::Options& options) {
  const weald::Options scalars = options["scalars"];
  std::vector<transport::Levels*> levels;
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    expect_free_name(scalars.key(k), scalars.at(k), context_);
    levels.push_back(&multistep_.add("scalar." + scalars.key(k), scalars.key(k), 1));
  }
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    const std::string name = scalars.key(k);
    const weald::Options solver =
        options["solvers"].has(name)
            ? options["solvers"][name]
            : scalars.at(k).parse_plugin("solver", transport::default_scalar_solver);
    scalars_.emplace_back(context_, name, *levels[k], scalars.at(k), solver);
    const weald::Options initial = scalars.at(k)["initial"];
    initial_.add(name, initial, !initial.is_default());
  }
}

double NavierStokes::bytes_per_node() const {
  return 150 + 130.0 * dimension_ + 130.0 * static_cast<double>(scalars_.size()) +
         (bulk_ ? 16.0 * (dimension_ + 1) : 0);
}

void NavierStokes::rebuild() {
  const weald::Space space = context_.space();
  for (Vector* vector : {&history_, &momentum_}) *vector = space.vector(dimension_);
  for (Vector* vector : {&divergence_, &scalar_load_}) *vector = space.vector();
  mean_.emplace(context_);
  rate_.reset();
  multistep_.rebuild();
  faces_.rebuild();
  conditions_.rebuild();
  outflow_.rebuild();

  weald::HelmholtzForm poisson;
  poisson.fixed = outflow_.fixed();
  pressure_solve_.rebuild(poisson);
  weald::HelmholtzForm viscous;
  viscous.components = dimension_;
  viscous.diffusivity.constant = viscosity_;
  viscous.fixed = conditions_.fixed();
  velocity_solve_.rebuild(viscous);

  for (transport::Scalar& scalar : scalars_) scalar.rebuild();
  if (bulk_) bulk_->rebuild();
  force_->rebuild();
}

void NavierStokes::advance(double time, double step) {
  aim_solves_at(multistep_.tolerance_share());
  multistep_.advance(
      time, step, [this](const TimeScheme& scheme, double at) { solve_step(scheme, at); },
      &pressure_);
  if (bulk_) bulk_->accept();
  rate_.reset();
}

void NavierStokes::solve_step(const TimeScheme& scheme, double time) {
  solve_scalars(scheme, time);

  const Point driving_force = bulk_ ? bulk_->expected_force(scheme) : Point{};
  velocity_.combine(scheme.history, history_);
  const Forces forces = find_explicit_terms(velocity_.next(), time, driving_force);
  // Where the pressure holds a force, the velocity is only what the solves leave of the two.
  velocity_.control().admit_size(force_->largest(forces) / scheme.shift);

  const Vector* g = conditions_.velocity(time);
  if (conditions_.uses_time()) conditions_.expect_balance(time, *g);
  solve_pressure(scheme, time, scheme.shift, g);
  solve_velocity(scheme, g);
  if (bulk_) bulk_->hold(scheme.shift, driving_force, velocity_.next(), pressure_);
}

// No scalar is solved before all have their sources, so that a reaction conserves what it should.
void NavierStokes::solve_scalars(const TimeScheme& scheme, double time) {
  for (transport::Scalar& scalar : scalars_) {
    scalar.find_explicit_terms(scheme, time, *calculus_, velocity_.next());
    if (!les_) continue;
    les_->find_flux(velocity_.next(), scalar.levels().next(), scalar_load_);
    scalar.right_side().add(1, scalar_load_);
  }
  for (transport::Scalar& scalar : scalars_) scalar.solve(scheme, time);
}

Forces NavierStokes::find_explicit_terms(const Vector& u, double time, const Point& driving_force) {
  if (les_) add_eddy_stress(u);
  Forces forces = force_->at(time, u);
  for (int i = 0; i < dimension_; ++i) forces.uniform[i] += driving_force[i];
  const int d = dimension_;
  const double flops = calculus_->advection_flops(d) + calculus_->slopes_flops() + 2 * d * (d + 2);
  const weald::KernelTimer timer(context_, "advection", calculus_->work(flops, 3 * d + 1));
  kernels_.explicit_terms(u, history_, forces, momentum_, divergence_);
  return forces;
}

// The pressure needs this force at the nodes, so here alone the mass matrix is lumped.
void NavierStokes::add_eddy_stress(const Vector& u) {
  les_->find_stress(u, momentum_);
  velocity_solve_.system().constrain(momentum_);
  const auto stress = momentum_.read();
  const auto masses = mean_->weights().read();
  const auto history = history_.write();
  for (int i = 0; i < dimension_; ++i) {
    for (std::size_t k = 0, count = history_.layout().nodes; k < count; ++k) {
      history.component(i)[k] += stress.component(i)[k] / masses[k];
    }
  }
}

void NavierStokes::solve_pressure(const TimeScheme& scheme, double time, double factor,
                                  const Vector* g) {
  const Vector* open_pressure = nullptr;
  if (!conditions_.kinds().empty()) {
    const weald::Timer timer(context_, "boundaries");
    velocity_.combine(scheme.linear, history_);
    conditions_.find_pressure_flux(viscosity_, history_, factor, g, scalar_load_);
    divergence_.add(-1, scalar_load_);
    if (outflow_.exists()) {
      velocity_.combine(scheme.damped, history_);
      open_pressure = &outflow_.pressure(time, viscosity_, velocity_.shown(), history_);
    }
  }
  add_constant(-outflow_.level(), pressure_);
  pressure_solve_.solve(divergence_, pressure_, Guess::solution, open_pressure);
  add_constant(outflow_.level(), pressure_);
  if (pressure_solve_.system().is_singular()) mean_->remove_from(pressure_);
}

void NavierStokes::solve_velocity(const TimeScheme& scheme, const Vector* g) {
  {
    const int d = dimension_;
    const weald::KernelTimer timer(
        context_, "pressure gradient",
        calculus_->work(calculus_->slopes_flops() + 2 * d * (d + 1), 4 * d + 1));
    kernels_.gradient(pressure_, history_);
    momentum_.add(-1, history_);
    if (outflow_.exists()) {
      outflow_.find_traction(pressure_, history_);
      momentum_.add(1, history_);
    }
  }
  velocity_solve_.system().set_shift(scheme.shift);
  velocity_solve_.solve(momentum_, velocity_.next(), Guess::solution, g);
}

void NavierStokes::aim_solves_at(double share) {
  pressure_solve_.aim_at(share);
  velocity_solve_.aim_at(share);
  for (transport::Scalar& scalar : scalars_) scalar.linear_solve().aim_at(share);
}

weald::Pace NavierStokes::pace() {
  if (!rate_) {
    const double damping = force_->damping_rate() + (les_ ? les_->rate(velocity_.now()) : 0);
    rate_ = std::hypot(calculus_->cfl_rate(velocity_.now()), damping);
  }
  const double cfl = context_.mesh().degree() > 4 ? 0.5 : 0.45;
  if (multistep_.has_begun()) return {*rate_, cfl, multistep_.longest_step()};
  return {*rate_, cfl, multistep_.first_step(first_step(), *rate_)};
}

// Short against diffusion, and against the time in which the force could carry fluid from rest
// past a node.
double NavierStokes::first_step() {
  const double spacing = multistep_.smallest_element() / std::pow(context_.mesh().degree(), 2);
  const double force = force_->largest(force_->at(0, velocity_.now()));
  return std::min(multistep_.resting_step(viscosity_), std::sqrt(spacing / force));
}

double NavierStokes::imposed_rate(double time) {
  return conditions_.uses_time() ? calculus_->cfl_rate(*conditions_.velocity(time)) : 0;
}

void NavierStokes::initialise() {
  Vector& velocity = velocity_.now();
  initial_.assign(0, dimension_, velocity);
  velocity_solve_.system().constrain(velocity);
  if (const Vector* values = conditions_.velocity(0)) {
    conditions_.expect_balance(0, *values);
    velocity.add(1, *values);
  }
  // An impulse, so short that the viscosity has no part in it.
  if (bulk_) bulk_->hold(1e4 / multistep_.resting_step(viscosity_), {}, velocity, scalar_load_);
  int component = dimension_;
  for (transport::Scalar& scalar : scalars_) scalar.initialise(initial_, component++);
  rate_.reset();
  solve_initial_pressure();
}

// The steps need no initial pressure, but outputs and indicators at step 0 do.
void NavierStokes::solve_initial_pressure() {
  history_.set_zero();
  find_explicit_terms(velocity_.now(), 0, {});
  const weald::Pace first = pace();
  const double moment = 1e-6 * std::min(first.resting_step, 1 / first.rate);
  Vector& gain = velocity_.next();
  if (conditions_.uses_time()) {
    gain.assign(*conditions_.velocity(moment));
    gain.add(-1, *conditions_.velocity(0));
  }
  solve_pressure({{1}, 1}, 0, 1 / moment, conditions_.uses_time() ? &gain : nullptr);
}

}  // namespace
}  // namespace navier_stokes

WEALD_PLUGIN(navier_stokes::NavierStokes, "navier-stokes")

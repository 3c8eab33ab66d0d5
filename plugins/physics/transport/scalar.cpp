#include "scalar.hpp"

#include <algorithm>

namespace transport {

using weald::Batch;
using weald::Vector;

void describe_scalar(weald::Schema& schema) {
  schema.expression("diffusivity", "It may jump at the faces of elements.").at_least(0);
  schema
      .expression("source",
                  "What is added for each unit of time. It may use fields, at the price of a step "
                  "that is short against the time in which it changes them.")
      .of_fields()
      .otherwise(0);
  schema
      .either("boundary",
              "A condition for each boundary, or for `default`. An insulated wall, a plane of "
              "symmetry and an outlet take {flux: 0}.",
              describe_scalar_conditions)
      .per_boundary();
}

void interpolate(const weald::Context& context, std::vector<weald::Formula>& formulas, double time,
                 Vector& result) {
  const weald::Mesh mesh = context.mesh();
  weald::Sampler nodes = weald::Sampler::of_nodes(mesh.dimension(), mesh.degree());
  context.space().assign(result, [&](int element, double* values) {
    mesh.place(nodes, element);
    for (weald::Formula& component : formulas) {
      component.evaluate(nodes, time, values);
      values += nodes.size();
    }
  });
}

Scalar::Scalar(const weald::Context& context, const std::string& name, Levels& levels,
               const weald::Options& options, const weald::Options& solver)
    : context_(context),
      levels_(&levels),
      diffusion_(context, options),
      solve_(context, name, solver) {}

void Scalar::rebuild() {
  for (Vector* vector : {&history_, &load_, &right_side_}) *vector = context_.space().vector();
  diffusion_.rebuild();
  const weald::HelmholtzForm form = diffusion_.form(0, true);
  solve_.rebuild(form);
  if (!diffusion_.load_varies()) diffusion_.load(0, load_);

  double largest = form.diffusivity.constant;
  for (const double value : form.diffusivity.values) largest = std::max(largest, value);
  largest_diffusivity_ = context_.world().max(largest);
}

void Scalar::initialise(weald::InitialState& initial, int component) {
  initial.assign(component, 1, levels_->now());
  solve_.system().constrain(levels_->now());
  if (const Vector* values = diffusion_.values(0)) levels_->now().add(1, *values);
}

void Scalar::find_explicit_terms(const TimeScheme& scheme, double time, Calculus& calculus,
                                 const Vector& velocity) {
  const weald::KernelTimer timer(
      context_, "scalar advection",
      calculus.work(calculus.advection_flops(1) + 3, calculus.dimension() + 3));
  levels_->combine(scheme.history, history_);
  // At degree 1 the operator's mass is not the nodes' own, so it must weigh the history too.
  const bool is_lumped = context_.mesh().degree() > 1;
  with_dimension(calculus.dimension(), [&](auto dim) {
    constexpr int Dim = dim;
    for_batches(context_.space(), weald::vectors(velocity, levels_->next(), history_),
                weald::vectors(right_side_), [&](const Batch& batch) {
                  const Batch::Geometry<Dim> map = batch.geometry<Dim>();
                  const V* past = batch.input(2);
                  V* result = batch.output(0);
                  calculus.advect(batch, batch.input(0), batch.input(1), result);
                  for (int q = 0; q < calculus.size(); ++q) {
                    const double weight = is_lumped ? calculus.weights()[q] : 0;
                    result[q] = weight * map.determinant(q) * past[q] - result[q];
                  }
                });
  });
  if (!is_lumped) add_mass_times_history();
  if (diffusion_.load_varies()) diffusion_.load(time, load_);
  right_side_.add(1, load_);
}

void Scalar::add_mass_times_history() {
  constexpr double beyond_all_diffusion = 0x1p200;
  Vector image = history_.similar();
  solve_.system().set_shift(beyond_all_diffusion);
  solve_.system().apply(history_, image);
  right_side_.add(1 / beyond_all_diffusion, image);
}

void Scalar::solve(const TimeScheme& scheme, double time) {
  if (diffusion_.form_varies()) solve_.rebuild(diffusion_.form(time, true));
  solve_.system().set_shift(scheme.shift);
  solve_.solve(right_side_, levels_->next(), weald::LinearSolve::Guess::solution,
               diffusion_.values(time));
}

}  // namespace transport

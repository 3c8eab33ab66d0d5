#include "bulk_velocity.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace navier_stokes {
namespace {

using weald::Vector;
using Guess = weald::LinearSolve::Guess;

void remove_part_along(const Point& direction, Point& vector) {
  const double part = dot(direction, vector);
  for (int i = 0; i < 3; ++i) vector[i] -= part * direction[i];
}

/// Gauss-Jordan elimination of a positive definite system, whose right side is the last column.
void eliminate(std::vector<std::array<double, 4>>& rows) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double pivot = rows[k][k];
    for (double& entry : rows[k]) entry /= pivot;
    for (std::size_t other = 0; other < rows.size(); ++other) {
      const double factor = other == k ? 0 : rows[other][k];
      for (std::size_t j = 0; j < 4; ++j) rows[other][j] -= factor * rows[k][j];
    }
  }
}

}  // namespace

BulkVelocity::BulkVelocity(const weald::Context& context, const weald::Options& target,
                           const Step& step)
    : context_(context),
      options_(target),
      step_(step),
      dimension_(context.mesh().dimension()),
      target_(target.point()),
      // Only a first guess comes of them, so a run may take this up on resume.
      past_forces_(context.state().of_observer().scalars("driving_force", 6)) {}

void BulkVelocity::rebuild() {
  responses_.reset();
  response_shift_ = 0;
}

Point BulkVelocity::mean_of(const Vector& vector, const Vector* weights) const {
  Point sums{};
  const std::size_t owned = vector.layout().owned;
  const auto values = vector.read();
  const auto factors = (weights != nullptr ? *weights : vector).read();
  for (int i = 0; i < dimension_; ++i) {
    for (std::size_t k = 0; k < owned; ++k) {
      sums[i] += (weights != nullptr ? factors[k] : 1) * values.component(i)[k];
    }
    sums[i] /= (*step_.mean)->volume();
  }
  context_.world().sum_each(sums);
  return sums;
}

// Across a channel, the pressure takes up a uniform force whole. What it leaves of the force along
// each axis spans the directions in which the flow can go.
void BulkVelocity::find_directions() {
  const weald::Space space = context_.space();
  const Vector rest = space.vector(dimension_);
  Vector momentum = rest.similar();
  Vector gradient = rest.similar();
  Vector divergence = space.vector();
  std::vector<Vector> pressures;
  std::vector<Point> left;
  const double length = std::pow((*step_.mean)->volume(), 1.0 / dimension_);
  for (int axis = 0; axis < dimension_; ++axis) {
    Forces unit;
    unit.uniform[axis] = 1;
    step_.kernels->explicit_terms(rest, rest, unit, momentum, divergence);
    Vector& pressure = pressures.emplace_back(space.vector());
    if (divergence.norm() * length > 1e-9 * momentum.norm()) {
      step_.pressure->solve(divergence, pressure, Guess::none);
      if (step_.pressure->system().is_singular()) (*step_.mean)->remove_from(pressure);
    }
    step_.kernels->gradient(pressure, gradient);
    momentum.add(-1, gradient);
    left.push_back(mean_of(momentum, nullptr));
  }

  std::vector<Response> responses;
  Point unreachable = target_;
  const auto is_shorter = [](const Point& a, const Point& b) { return dot(a, a) < dot(b, b); };
  for (int k = 0; k < dimension_; ++k) {
    Point direction = *std::max_element(left.begin(), left.end(), is_shorter);
    const double size = std::sqrt(dot(direction, direction));
    if (size < 1e-3) break;
    // The solver's tolerance must not tilt a channel that lies along an axis.
    for (double& part : direction) part = std::abs(part) < 1e-5 * size ? 0 : part / size;
    for (Point& other : left) remove_part_along(direction, other);
    remove_part_along(direction, unreachable);
    Response& response =
        responses.emplace_back(Response{direction, space.vector(), rest.similar(), {}});
    for (int i = 0; i < dimension_; ++i) response.pressure.add(direction[i], pressures[i]);
  }
  if (responses.empty() || dot(unreachable, unreachable) > 1e-6 * dot(target_, target_)) {
    options_.fail("no uniform force can drive this, since the boundaries leave the flow no way ",
                  "through in its direction. Make the mesh periodic along it.");
  }
  responses_ = std::move(responses);
}

// From no guess, so that a restart finds the same bits.
void BulkVelocity::find_velocities(double shift) {
  Vector momentum = context_.space().vector(dimension_);
  step_.velocity->system().set_shift(shift);
  for (Response& response : *responses_) {
    step_.kernels->gradient(response.pressure, momentum);
    {
      const auto weights = (*step_.mean)->weights().read();
      const auto values = momentum.write();
      for (int i = 0; i < dimension_; ++i) {
        double* column = values.component(i);
        for (std::size_t k = 0; k < weights.size(); ++k) {
          column[k] = response.direction[i] * weights[k] - column[k];
        }
      }
    }
    step_.velocity->solve(momentum, response.velocity, Guess::none);
    response.mean = mean_of(response.velocity, &(*step_.mean)->weights());
  }
  response_shift_ = shift;
}

Point BulkVelocity::expected_force(const transport::TimeScheme& scheme) const {
  Point force{};
  for (int i = 0; i < 3; ++i) {
    force[i] = scheme.linear[0] * past_forces_[i] + scheme.linear[1] * past_forces_[3 + i];
  }
  return force;
}

void BulkVelocity::hold(double shift, const Point& tried, Vector& velocity, Vector& pressure) {
  const weald::Timer timer(context_, "bulk velocity");
  if (!responses_) find_directions();
  // The response is nearly inverse to the shift, so one that is within a tenth serves to correct
  // a good guess.
  const double rounded = has_past() ? std::exp2(std::round(4 * std::log2(shift)) / 4) : shift;
  if (rounded != response_shift_) find_velocities(rounded);

  const Point mean = mean_of(velocity, &(*step_.mean)->weights());
  const std::vector<Response>& responses = *responses_;
  std::vector<std::array<double, 4>> rows(responses.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Point& direction = responses[k].direction;
    for (std::size_t j = 0; j < rows.size(); ++j) rows[k][j] = dot(direction, responses[j].mean);
    rows[k][3] = dot(direction, target_) - dot(direction, mean);
  }
  eliminate(rows);

  force_ = tried;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    velocity.add(rows[k][3], responses[k].velocity);
    const double more = rows[k][3] * shift / rounded;
    pressure.add(more, responses[k].pressure);
    for (int i = 0; i < 3; ++i) force_[i] += more * responses[k].direction[i];
  }
}

bool BulkVelocity::has_past() const {
  return std::any_of(past_forces_.begin(), past_forces_.end(), [](double it) { return it != 0; });
}

void BulkVelocity::accept() {
  if (!has_past()) std::copy(force_.begin(), force_.end(), past_forces_.begin());
  for (int i = 0; i < 3; ++i) past_forces_[3 + i] = std::exchange(past_forces_[i], force_[i]);
}

void BulkVelocity::report() const {
  std::vector<std::string> keys{"x", "y", "z"};
  keys.resize(dimension_);
  context_.record("driving_force", keys, {past_forces_.begin(), past_forces_.begin() + dimension_});
}

}  // namespace navier_stokes

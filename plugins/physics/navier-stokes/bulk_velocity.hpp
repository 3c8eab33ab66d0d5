// Holds the velocity's mean over the domain by a uniform force.
//
// A step takes the force that the last two suggest. What the mean then lacks is made up with the
// step's own response to a unit of force, which is linear, and solved for once in a while.
#pragma once

#include <optional>
#include <vector>

#include <weald/linear_solve.hpp>
#include <weald/volume_mean.hpp>

#include "../transport/time_scheme.hpp"
#include "flow_kernels.hpp"
#include "gradient.hpp"

namespace navier_stokes {

class BulkVelocity {
public:
  /// The parts of the flow's step that a response goes through.
  struct Step {
    FlowKernels* kernels;
    weald::LinearSolve* pressure;
    weald::LinearSolve* velocity;
    const std::optional<weald::VolumeMean>* mean;
  };

  BulkVelocity(const weald::Context& context, const weald::Options& target, const Step& step);

  void rebuild();

  /// The force to try in a step.
  Point expected_force(const transport::TimeScheme& scheme) const;

  /// Collective. Corrects the force, and what a step of this `shift` made of `tried`.
  void hold(double shift, const Point& tried, weald::Vector& velocity, weald::Vector& pressure);

  /// Once a step is taken: keeps the latest force.
  void accept();
  void report() const;

private:
  /// To a unit of force along one of the orthonormal directions in which the flow can go.
  struct Response {
    Point direction;
    weald::Vector pressure, velocity;
    Point mean;
  };

  bool has_past() const;
  void find_directions();
  void find_velocities(double shift);
  /// Of a vector whose entries are each weighted by `weights`, or else by one.
  Point mean_of(const weald::Vector& vector, const weald::Vector* weights) const;

  weald::Context context_;
  weald::Options options_;
  Step step_;
  int dimension_;
  Point target_;
  weald::Span<double> past_forces_;  // two, the newest first
  Point force_{};

  std::optional<std::vector<Response>> responses_;
  double response_shift_ = 0;
};

}  // namespace navier_stokes

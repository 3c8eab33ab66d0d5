// The eddy viscosity of a large-eddy simulation. Its stress is explicit, which leaves the solves
// their constant coefficients, and adds a limit to the step.
#pragma once

#include <vector>

#include <weald/options.hpp>

#include "../transport/calculus.hpp"
#include "eddy_models.hpp"

namespace navier_stokes {

class EddyViscosity {
public:
  EddyViscosity(const weald::Context& context, const weald::Options& choice,
                const transport::Calculus& calculus);

  /// At the nodes of one element.
  void values(const weald::Vector& u, int element, double* values);

  // Collective.

  /// result = -(nu_t (grad u + grad u^T), grad v).
  void find_stress(const weald::Vector& u, weald::Vector& result);
  /// result = -(nu_t / prandtl grad scalar, grad v).
  void find_flux(const weald::Vector& u, const weald::Vector& scalar, weald::Vector& result);
  /// What a step must keep up with, on the scale of the CFL rate.
  double rate(const weald::Vector& u);

private:
  /// Calls `visit(q, gradient of u, nu_t)` for each node of a batch whose first input is u.
  template <int Dim, class Visit>
  void for_nodes(const weald::Batch& batch, Visit visit);

  weald::Context context_;
  const transport::Calculus* calculus_;
  eddy_models::Model model_;
  double prandtl_ = 0.7;
  std::vector<transport::V> slopes_, fluxes_;
  weald::Sampler nodes_;
  std::vector<double> velocity_, gradient_;
};

}  // namespace navier_stokes

// A scalar that a velocity carries: dT/dt + u . grad T = div(diffusivity grad T) + source.
//
// With dT/dt = shift T - history, and T* extrapolated to the new time, a step solves
//
//   shift (T, v) + (diffusivity grad T, grad v) = (history - u . grad T* + source, v).
#pragma once

#include <string>

#include <weald/initial_state.hpp>
#include <weald/linear_solve.hpp>

#include "calculus.hpp"
#include "diffusion.hpp"
#include "multistep.hpp"

namespace transport {

inline constexpr const char* default_scalar_solver =
    "{type: cg, tolerance: 1e-9, preconditioner: jacobi}";

/// Declares the options that Scalar reads.
void describe_scalar(weald::Schema& schema);

/// Collective. Sets a vector to one formula for each component.
void interpolate(const weald::Context& context, std::vector<weald::Formula>& formulas, double time,
                 weald::Vector& result);

/// All but the accessors are collective.
class Scalar {
public:
  Scalar(const weald::Context& context, const std::string& name, Levels& levels,
         const weald::Options& options, const weald::Options& solver);

  void rebuild();
  /// From one component of `initial`.
  void initialise(weald::InitialState& initial, int component);

  /// Sets right_side(). A source that uses fields sees them as they are shown at this call.
  void find_explicit_terms(const TimeScheme& scheme, double time, Calculus& calculus,
                           const weald::Vector& velocity);
  void solve(const TimeScheme& scheme, double time);

  weald::LinearSolve& linear_solve() { return solve_; }
  Dependence dependence() const { return {diffusion_.uses_time(), diffusion_.uses_fields()}; }
  Levels& levels() { return *levels_; }
  weald::Vector& right_side() { return right_side_; }
  /// At time zero.
  double largest_diffusivity() const { return largest_diffusivity_; }

private:
  void add_mass_times_history();

  weald::Context context_;
  Levels* levels_;
  Diffusion diffusion_;
  weald::LinearSolve solve_;
  weald::Vector history_, load_, right_side_;
  double largest_diffusivity_ = 0;
};

}  // namespace transport

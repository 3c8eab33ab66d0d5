#pragma once

#include <algorithm>
#include <limits>

#include <weald/plugin.hpp>

namespace weald {

/// What limits the time step.
struct Pace {
  double rate;             ///< the CFL number of a step of length one
  double stable_cfl;       ///< for a case that gives none
  double resting_step;     ///< the longest next step, as for a start from rest; zero for no limit
  double largest_cfl = 0;  ///< a longer step is refused; zero for no limit
  Point position{};        ///< where the rate is largest, if there is such a limit
};

/// Equations that do not depend on time. Constructed from (const Options&, const Context&), where
/// it registers its state and publishes its fields.
class SteadyPhysics : public Plugin {
public:
  /// Collective. Solves on the present mesh.
  virtual void initialise() = 0;

  /// Memory for each node, state and solvers included, for `weald check` to predict.
  virtual double bytes_per_node() const { return 200; }

  static constexpr const char* kind = "physics";

  static weald_physics_calls calls() {
    auto calls = detail::blank<weald_physics_calls>();
    calls.is_steady = 1;
    calls.initialise = [](void* self) {
      return detail::with<SteadyPhysics>(self, [](SteadyPhysics& it) { it.initialise(); });
    };
    calls.bytes_per_node = [](void* self, double* bytes) {
      return detail::with<SteadyPhysics>(self,
                                         [&](SteadyPhysics& it) { *bytes = it.bytes_per_node(); });
    };
    return calls;
  }
};

/// Equations that are stepped through time. Here initialise() sets the state at time zero.
class Physics : public SteadyPhysics {
public:
  /// Collective, with the same result on every rank.
  virtual Pace pace() = 0;

  /// Likewise. The rate that the case will impose at `time`, as by a boundary that speeds up.
  virtual double imposed_rate(double /*time*/) { return 0; }

  /// Collective. Takes the state from `time` to `time + step`.
  virtual void advance(double time, double step) = 0;

  /// Collective. The largest change of the solution in the latest step, over that step's length.
  /// Without it, a run never stops at `time.steady`.
  virtual double change() { return std::numeric_limits<double>::infinity(); }

  /// Collective. The clock has reached the end of a step: Context::record() what belongs to it.
  virtual void report() {}

  static weald_physics_calls calls() {
    weald_physics_calls calls = SteadyPhysics::calls();
    calls.is_steady = 0;
    calls.pace = [](void* self, weald_pace* result) {
      return detail::with<Physics>(self, [&](Physics& it) {
        const Pace pace = it.pace();
        result->rate = pace.rate;
        result->stable_cfl = pace.stable_cfl;
        result->resting_step = pace.resting_step;
        result->largest_cfl = pace.largest_cfl;
        std::copy_n(pace.position.begin(), 3, result->position);
      });
    };
    calls.imposed_rate = [](void* self, double time, double* rate) {
      return detail::with<Physics>(self, [&](Physics& it) { *rate = it.imposed_rate(time); });
    };
    calls.advance = [](void* self, double time, double step) {
      return detail::with<Physics>(self, [&](Physics& it) { it.advance(time, step); });
    };
    calls.change = [](void* self, double* change) {
      return detail::with<Physics>(self, [&](Physics& it) { *change = it.change(); });
    };
    calls.report = [](void* self) {
      return detail::with<Physics>(self, [](Physics& it) { it.report(); });
    };
    return calls;
  }
};

}  // namespace weald

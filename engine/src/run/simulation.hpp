// The state of a run and the acts that move it: to a finer mesh, to other ranks, and back from a
// checkpoint. Each changes the forest, carries the registry, and rebuilds. All are collective.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "mesh/refinement.hpp"
#include "run/adaptation.hpp"
#include "run/balancing.hpp"
#include "run/capacity.hpp"
#include "run/problem.hpp"
#include "state/snapshot.hpp"

namespace weald::engine {

class Simulation {
public:
  /// `rebuild_others` rebuilds the plugins that this does not hold.
  Simulation(Problem& problem, std::function<void()> rebuild_others);

  std::int64_t elements() const { return forest()->global_count(); }

  /// The forest of `mesh.level` and `mesh.refine`. `admit` sees an estimate of the last count, and
  /// then each count before it is built. It may throw; if it returns false, there is no forest.
  Forest::Pointer base_forest(const std::function<bool(double elements)>& admit) const;

  /// On the base forest, with a state of zeros. Refuses a mesh that does not fit in memory.
  void create();
  void create(Forest::Pointer forest);
  /// Leaves rebuild() to the caller, whose faults are not the checkpoint's.
  void restore(const Restoration& restoration);
  /// Refuses solvers that cannot work on so many elements. create() does it by itself.
  void assess_solves(std::int64_t elements);
  /// Has every plugin derive again what is not in the registry.
  void rebuild();

  /// Once after each step, of length `dt`. Returns whether it is time to adapt.
  bool follow_step(const Clock& clock, double dt) {
    return adaptation_ && adaptation_->follow_step(clock, dt);
  }
  /// Returns whether the mesh has changed.
  bool adapt(std::int64_t step, double time);
  /// After each step or steady solve, of which this rank has computed `busy` seconds.
  void measure(double busy) { balancing_.measure(busy); }
  /// Once after each step. Moves elements if that is due, and worth it.
  void balance(const Clock& clock);

private:
  const Forest::Pointer& forest() const { return host_.mesh().shared_forest(); }
  Space::Pointer space_on(Forest::Pointer forest);
  void report_balance(std::int64_t step, const Balancing::Move& move) const;

  Problem& problem_;
  Host& host_;
  Capacity capacity_;
  BaseRefinement base_;
  std::optional<Adaptation> adaptation_;
  Balancing balancing_;
  Stopwatch since_move_began_;
  std::function<void()> rebuild_others_;
};

}  // namespace weald::engine

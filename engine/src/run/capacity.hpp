// How much memory a mesh needs, and refusing one that the ranks at hand cannot hold.
#pragma once

#include <string>

#include "parallel/world.hpp"
#include "run/problem.hpp"

namespace weald::engine {

class Capacity {
public:
  /// Collective. That of the nodes that the world runs on.
  Capacity(const Problem& problem, const World& world);
  /// That of `ranks` on this machine.
  Capacity(const Problem& problem, int ranks);

  /// An estimate of the peak, summed over the ranks.
  double bytes_for(double elements) const;
  /// Why this many elements do not fit, or nothing if they do.
  std::string objection(double elements) const;
  /// The memory that the physics' solvers add to bytes_for(). Throws bad input if one of them
  /// cannot work, or if `is_limited` and it does not fit.
  double assess_solves(Problem& problem, double elements, bool is_limited) const;

private:
  bool fits(double elements, double more_bytes = 0) const;

  double nodes_per_element_;
  double bytes_per_element_;
  double bytes_of_trees_;  // on each rank
  int ranks_;
  int ranks_at_hand_;  // those that share `available_`
  double available_;
};

/// Collective. Refuses `mesh` if a rank lacks the memory to connect these trees.
void expect_room_for_trees(const World& world, const weald_trees& trees, const Value& mesh);

}  // namespace weald::engine

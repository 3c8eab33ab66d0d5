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
  double nodes_per_element_;
  double bytes_per_element_;
  int ranks_;
  double available_;
};

/// The most memory that this process has held.
double peak_resident_bytes();

}  // namespace weald::engine

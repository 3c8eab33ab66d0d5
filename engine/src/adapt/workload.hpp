// What a rank's elements cost, as measured in its latest steps. It is no part of the state: the
// solution does not depend on it, and a few steps find it again.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <vector>

namespace weald::engine {

/// As weald_load.
struct Load {
  std::vector<double> costs;
  double slowness = 1;

  double seconds() const;
};

/// It takes medians, which are deaf to a step in which the system took a core away.
class Workload {
public:
  /// The steps that make a median.
  static constexpr std::size_t enough_steps = 3;

  /// The elements have changed, and the rank's slowness has not.
  void restart(std::size_t elements);
  /// `busy` is the rank's computing, and `reported` what its `threads` spent on each element.
  void add_step(double busy, std::span<const double> reported, int threads);

  std::size_t steps() const { return steps_; }
  /// What the first step took beyond the others, as for setting solvers up.
  double first_step_excess() const;
  /// The slowness is zero if the rank has never had an element timed.
  Load load() const;

private:
  std::size_t steps_ = 0;
  double first_busy_ = 0;
  double earlier_slowness_ = 0;
  std::deque<double> busy_;
  std::array<std::vector<double>, enough_steps> reported_;
};

}  // namespace weald::engine

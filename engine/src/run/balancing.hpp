// A case's `balancer`: when to move elements among the ranks, and where to. All calls are
// collective.
#pragma once

#include <cstdint>
#include <optional>

#include "adapt/workload.hpp"
#include "plugin/host.hpp"
#include "plugin/instance.hpp"
#include "run/trigger.hpp"

namespace weald::engine {

class Balancing {
public:
  struct Move {
    Forest::Pointer forest;
    /// The largest load of a rank over the mean: as it is, and as it is expected to be.
    double imbalance_before, imbalance_after;
    bool is_worth_telling;
  };

  Balancing(Host& host, const Value& options, int teams);

  /// The elements have changed, which took this rank `seconds`.
  void rebuild(double seconds);
  /// After each step or steady solve, of which this rank has computed `busy` seconds.
  void measure(double busy);

  /// For a forest on which nothing has been measured.
  Forest::Pointer first_partition(const Forest& forest) const;
  /// For a forest that came from the present one.
  Move after_adaptation(const Forest& adapted) const;
  /// Once after each step. A move, if one is due and worth making.
  std::optional<Move> after_step(const Clock& clock);

private:
  bool is_timed() const { return balancer_.calls().is_timed != 0; }
  double threshold() const { return balancer_.options().number("threshold"); }
  Load present_load() const;
  double imbalance(const Load& load) const;
  Forest::Pointer cut(const Forest& forest, const Load& load) const;
  Load load_after(Load load, const Forest& from, const Forest& to) const;
  bool repays(const Load& before, const Load& after) const;

  Host& host_;
  Instance<weald_balancer_calls> balancer_;
  Trigger trigger_;
  Workload workload_;
  bool has_measured_ = false;
  bool began_warm_ = false;  // the steps on these elements were not the process's first
  double move_seconds_ = 0;
  std::int64_t steps_out_of_balance_ = 0;
};

}  // namespace weald::engine

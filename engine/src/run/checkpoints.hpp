// The levels that store a run's snapshots (checkpoints.cpp), and the search for the newest that is
// whole (restoring.cpp). All calls are collective.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "resilience/drills.hpp"
#include "run/outputs.hpp"
#include "run/problem.hpp"
#include "run/simulation.hpp"
#include "run/trigger.hpp"
#include "state/snapshot_copy.hpp"

namespace weald::engine {

class Checkpoints {
public:
  struct Restored {
    std::string level;
    Json run;
  };

  /// `describe_run` gives what a snapshot holds besides the forest and the registry. A snapshot
  /// comes into store only after the earlier samples of `outputs`, which a resume would not repeat.
  Checkpoints(Problem& problem, Drills& drills, Outputs& outputs,
              std::function<Json()> describe_run);

  /// The levels of another list. They share the plugins that stay the same.
  Checkpoints revised(const Value& choices) const;

  void rebuild();
  /// The state has changed without a step.
  void mark_outdated();

  // A level is first owed a checkpoint, and then given it. If the system fails that, as by a full
  // disk, there is a warning, and the run goes on.

  void owe_due(const Clock& clock, double walltime);
  void owe_all(const Clock& clock);
  void owe_volatile();
  void save_owed(const Clock& clock);

  /// Moves on the samples and the snapshots that are being written.
  void finish(bool waits);

  /// In place of save_owed(), for a state that other teams have yet to confirm: copies it, unless
  /// the copies would take too much memory. Returns whether it did.
  bool hold_owed(const Clock& clock, std::int64_t turn);
  /// Saves the copies up to this turn.
  void release_held(std::int64_t turn);
  void drop_held() { held_.clear(); }

  /// On the lasting levels that the case names and, if `is_needed`, on the default one too. Throws
  /// if one fails.
  void save_last(const Clock& clock, bool is_needed);
  /// What save_last() may take, on this rank's evidence. Not collective.
  double seconds() const;
  SnapshotCopy copy(const Clock& clock) const;

  /// Restores the newest whole checkpoint, or that of `step`. If there is none, it returns nothing
  /// in a recovery, and else throws. Changes no file.
  std::optional<Restored> restore(Simulation& simulation, std::optional<std::int64_t> step,
                                  bool is_recovery);
  void rewind(std::int64_t step);

private:
  struct Level {
    std::shared_ptr<const Instance<weald_checkpoint_calls>> plugin;
    Trigger trigger;
    bool is_named;
    std::int64_t last_step = -1;
    double seconds = 0;  // the longest
    double cost = 0;     // of late, on the slowest rank
    bool is_owed = false;
    bool has_failed = false;
    std::optional<Json> news = std::nullopt;  // the event of a snapshot that is being written

    bool is_volatile() const;
    bool writes_in_background() const;
    /// The first save is, so that a stop at the wall time knows how long one takes.
    bool is_awaited() const { return seconds == 0 || !writes_in_background(); }
  };

  struct Held {
    std::int64_t turn;
    std::shared_ptr<SnapshotCopy> copy;
    std::vector<std::string> levels;
  };

  std::vector<Level> levels_of(const Value& choices) const;
  Snapshot snapshot(const Clock& clock) const;
  template <class Source>
  void save(Level& level, Source& source, const Stopwatch& stopwatch);
  /// Ends what must be whole before the level saves again.
  void make_way(Level& level);
  void announce(Level& level);
  void finish(Level& level, bool waits);
  void try_to_finish(Level& level, bool waits);
  void save_now(Level& level, const Clock& clock);
  /// Returns whether `work` has succeeded.
  bool try_to_save(const std::vector<Level*>& levels, std::int64_t step,
                   const std::function<void()>& work);
  Json restore(Simulation& simulation, Level& level, std::int64_t step);

  Problem* problem_;
  Host* host_;
  Drills* drills_;
  Outputs* outputs_;
  std::function<Json()> describe_run_;
  std::vector<Level> levels_;
  std::deque<Held> held_;
};

}  // namespace weald::engine

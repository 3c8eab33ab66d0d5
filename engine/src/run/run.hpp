// One team's run of a case: from its start or a checkpoint, turn by turn, to its end or a stop.
//
//     run.cpp          the loop
//     setting_out.cpp  beginning, resuming and recovering
//     teamwork.cpp     leading or following other teams
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observe/journal.hpp"
#include "parallel/crew.hpp"
#include "resilience/drills.hpp"
#include "resilience/follower.hpp"
#include "resilience/leader.hpp"
#include "resilience/meeting.hpp"
#include "run/checkpoints.hpp"
#include "run/outputs.hpp"
#include "run/problem.hpp"
#include "run/progress.hpp"
#include "run/request.hpp"
#include "run/simulation.hpp"
#include "run/watch.hpp"

namespace weald::engine {

/// All calls are collective.
class Run {
public:
  /// Validates the case and creates its plugins, but no elements and no files. `launch` is the age
  /// of the process, and `setup` that of its work on this run.
  Run(const Crew& crew, const Request& request, Journal& journal, const Stopwatch& launch,
      const Stopwatch& setup);

  /// Returns whether the run is complete, rather than stopped early. Only the first team knows.
  bool execute();
  /// Tells the journal how far the run has come. Not collective, so it serves after a failure.
  void note_progress() { progress_.note(); }
  /// Waits for the files that are being written in the background.
  void finish_writing() { checkpoints_.finish(true); }
  void finish_samples() { outputs_.finish(true); }
  /// Whether it has its first state, and the folder. Not collective.
  bool has_set_out() const { return has_set_out_; }
  /// The one that is being taken, or else the last. Not collective.
  std::int64_t step_at_hand() const { return turn_.step; }

  /// Sets the state at time zero on the present mesh, or solves a steady problem.
  void initialise();
  /// After that: refuses a first step that is too long, without taking it.
  void try_first_step() const;

  Problem& problem() { return problem_; }
  Simulation& simulation() { return simulation_; }

private:
  void take_turn();
  /// Adapts the mesh to the first solution, and finds that anew.
  void pass();
  void step();
  /// Ends the timing of a step or a steady solve, and returns this rank's seconds of computing.
  double count_effort();
  /// Does what is due after a turn. Returns whether another follows.
  bool settle();
  /// Hears requests, samples the outputs, and notes which checkpoints are owed.
  void observe();
  void steer(const std::vector<std::string>& overrides);
  bool is_complete() const { return passes_left_ == 0 && clock_.reason_to_finish(); }
  bool is_over() const { return is_complete() || reason_to_stop_; }
  void finish();

  void begin();
  void take_folder();
  void identify();
  void resume();
  void go_back(std::optional<std::int64_t> step, const std::optional<Recovery>& recovery);
  void start_over();
  Json describe() const;
  /// After the state has been restored. `saved` is from describe().
  void carry_on(const Json& saved);
  Json take_state_of(int team);

  /// With teams, numerics that fail in one alone are a corruption like any other.
  void take_turn_among_teams();
  bool lead();
  void await_followers();
  bool follow();
  /// Returns whether all teams were alike. If not, they are now.
  bool meet(std::int64_t turn, bool differs_here);
  void mend(const Vote& vote, const Recovery& recovery);

  const Crew& crew_;
  const Request& request_;
  Problem problem_;
  Host& host_;
  Clock clock_;
  Drills drills_;
  Outputs outputs_;
  Checkpoints checkpoints_;
  Simulation simulation_;
  Watch watch_;
  Progress progress_;
  std::optional<Leader> leader_;
  std::optional<Follower> follower_;
  std::optional<Meetings> meetings_;

  std::int64_t passes_left_ = 0;
  Turn turn_;
  std::optional<Error> failure_;  // of this turn's numerics, until the teams have met
  bool has_set_out_ = false;
  bool has_moved_ = false;  // since then
  bool is_observed_ = false;
  bool has_warned_of_threads_ = false;
  bool is_running_away_ = false;  // so that no checkpoint should replace a good one
  std::optional<std::string> reason_to_stop_;
};

}  // namespace weald::engine

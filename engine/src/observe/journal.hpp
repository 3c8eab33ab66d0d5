// All that a run says about itself: its events, its series and its summary.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weald/abi/host.h>

#include "observe/console.hpp"
#include "observe/event_log.hpp"
#include "observe/json.hpp"
#include "observe/series.hpp"
#include "observe/solve_tally.hpp"
#include "parallel/stopwatch.hpp"

namespace weald::engine {

struct StepReport {
  std::int64_t step;
  double time;
  double dt;
  double cfl;
  double seconds;
  std::int64_t elements;
};

/// Only the root opens its journal. One that is not open takes every call, and writes nothing.
///
/// What a full disk refuses waits in memory. Only start(), bookmark() and end() fail for it.
class Journal {
public:
  Journal(std::filesystem::path folder, Console& console);

  const std::filesystem::path& folder() const { return folder_; }

  /// Claims the folder, but changes no file of an earlier launch until start().
  void open(bool is_new);
  /// The summary that an earlier launch has left, or an empty one.
  Json earlier_summary() const;
  /// Writes the `start` or `recovery` event, and after it the warnings that came before.
  void start(std::string_view type, const Json& fields);
  bool has_started() const { return has_started_; }
  const Console& console() const { return *console_; }
  const std::vector<std::string>& early_warnings() const { return early_warnings_; }

  void event(std::string_view type, const Json& fields);
  /// It is written even before the start, since the recovery that follows may fail too.
  void fault(std::int64_t step, const std::string& kind, const Json& ranks, const Json& team);
  void warn(const std::string& message);
  void count_solve(const weald_solve_report& report);
  /// After the first thousand, steps that follow closely merge into one event.
  void step(const StepReport& report);

  /// The step and the time that samples are recorded at.
  void set_moment(std::int64_t step, double time);
  void record(const weald_sample& sample);
  /// Runs `work` after step(). What it records has an event only if that step had one.
  template <class Work>
  void report(Work work) {
    is_reporting_ = true;
    work();
    is_reporting_ = false;
  }

  /// Puts the series on the disk, and returns what a checkpoint must keep for rewind().
  Json bookmark();
  /// To the start, with step 0 and an empty bookmark.
  void rewind(std::int64_t step, const Json& bookmark);

  /// Keeps `facts` for the summary.
  void note(const Json& facts) { summary_.update(facts); }
  /// Replaces summary.json by what was noted, the results and the solves.
  void summarise();
  /// Writes the summary and the `end` event.
  void end(const std::string& status, const std::string& reason, const std::string& message);

private:
  void flush_steps();
  void write_summary();
  /// Warns, when it begins, of a run of failures of `write`.
  template <class Write>
  void try_to(bool& has_failed, Write write);

  std::filesystem::path folder_;
  Console* console_;
  std::optional<EventLog> events_;
  bool has_started_ = false;
  bool is_reporting_ = false;
  bool events_wait_ = false, series_wait_ = false, summary_waits_ = false;
  std::vector<std::string> early_warnings_;
  Series series_;
  std::int64_t step_ = 0;
  double time_ = 0;
  Json summary_ = Json::object();
  Json results_ = Json::object();
  SolveTally all_solves_, recent_solves_;
  StepReport merged_{};
  std::int64_t merged_steps_ = 0;
  Stopwatch since_step_event_, since_step_line_;
};

}  // namespace weald::engine

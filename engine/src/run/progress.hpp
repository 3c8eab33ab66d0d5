// Tells the journal how the run is doing.
#pragma once

#include <optional>
#include <string>

#include "observe/energy.hpp"
#include "parallel/crew.hpp"
#include "parallel/stopwatch.hpp"
#include "plugin/host.hpp"
#include "run/clock.hpp"
#include "run/request.hpp"

namespace weald::engine {

class Progress {
public:
  Progress(Host& host, const Crew& crew, const Clock& clock, const Stopwatch& launch)
      : host_(host), crew_(crew), clock_(clock), launch_(launch), energy_(host.world) {}

  /// `{total, setup, stepping}`, over all the launches that led here.
  Json seconds() const;
  /// The seconds of a checkpoint, from which `launch` counts on.
  void restore(const Json& seconds) { earlier_ = seconds; }
  void begin_stepping() { stepping_began_ = stepping_began_.value_or(launch_.seconds()); }
  void end_stepping() { stepping_ended_ = launch_.seconds(); }

  /// Warns, once, of a step that is far beyond the stable one.
  void check_cfl(double cfl, double stable_cfl);
  /// Whether a step has the signs of a solution that blows up. Warns the first time.
  bool check_growth(double cfl_before, double cfl_after, double stable_cfl);
  void step(double dt, double cfl, double seconds);
  /// `change` is the `{key, value}` of the case that has changed.
  void change(Json change);
  /// Gives the journal what this rank knows for the next summary.
  void note();

  // Collective.

  /// Takes over the run's identity and its count of recoveries from the folder's summary, if there
  /// is one. Returns the identity, which is `token` for a new run.
  std::string identify(const std::string& token);
  void start();
  /// The run goes on, from `level`.
  void recover(const Recovery& recovery, const std::string& level);
  /// The summary every few seconds, and the timers less often.
  void report_due(double walltime);
  void end(const std::string& status, const std::string& reason);

private:
  void announce(std::string_view type, Json fields);
  /// Warns, once, if the method of gather-scatter that the case names has had to give way.
  void check_carriage();
  void report_timers();
  void measure_memory();

  Host& host_;
  const Crew& crew_;
  const Clock& clock_;
  Stopwatch launch_;
  EnergyMeter energy_;
  std::int64_t recoveries_ = 0;
  Json earlier_{{"total", 0}, {"setup", 0}, {"stepping", 0}};
  std::optional<double> stepping_began_, stepping_ended_;
  double last_summary_ = 0;
  double last_timers_ = 0;
  double peak_bytes_ = 0;
  bool has_warned_ = false;
  bool has_warned_of_growth_ = false;
  bool has_warned_of_window_ = false;
};

}  // namespace weald::engine

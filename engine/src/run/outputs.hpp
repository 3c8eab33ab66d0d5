// The case's outputs and their schedules. All calls but the first are collective.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "run/problem.hpp"
#include "run/trigger.hpp"

namespace weald::engine {

class Outputs {
public:
  explicit Outputs(Problem& problem);

  /// Those of another list, ready to go on from `step`. They share the plugins that stay the same.
  Outputs revised(const Value& choices, std::int64_t step) const;

  /// The longest that all of them together have taken.
  double seconds() const;

  void rebuild();
  /// Ahead of every step, in every team.
  void observe(double time, double step);
  /// Those that have a schedule, at step 0. Here and in the next, one that the system fails, as by
  /// a full disk, is skipped with a warning, unless it is vital.
  void sample_first(const Clock& clock);
  void sample_due(const Clock& clock, double walltime);
  /// Those that have not been sampled at this step.
  void sample_last(const Clock& clock);

  /// Moves on the samples that are being written. Returns the step of the oldest that still is.
  std::optional<std::int64_t> finish(bool waits);

  /// The names of those that were sampled at this step, for rewind().
  Json sampled_at(std::int64_t step) const;
  void rewind(std::int64_t step, const Json& sampled);

private:
  struct Output {
    std::shared_ptr<const Instance<weald_output_calls>> plugin;
    Trigger trigger;
    bool publishes_fields;
    std::int64_t last_step = -1;
    double seconds = 0;
    bool has_failed = false;
    bool is_writing = false;  // the sample of last_step

    const std::string& name() const { return plugin->options().text("name"); }
  };

  explicit Outputs(Host& host) : host_(&host) {}

  Output create(const Value& choice) const;
  void sample(Output& output, const Clock& clock);
  void finish(Output& output, bool waits);
  void try_to_sample(Output& output, const Clock& clock);
  void try_to_finish(Output& output, bool waits);
  void try_to_write(Output& output, std::int64_t step, const std::function<void()>& work);

  Host* host_;
  std::vector<Output> outputs_;
};

}  // namespace weald::engine

#pragma once

#include <cstdint>

#include <weald/plugin.hpp>

namespace weald {

/// Measures or writes the fields. Constructed from (const Options&, const Context&). The engine
/// adds the options `name` and `every`, and keeps the schedule.
class Output : public Plugin {
public:
  /// Collective. Files of its own are whole when this returns; numbers go to Context::record().
  virtual void sample(std::int64_t step, double time) = 0;

  /// Collective. The run has gone back to `step`: remove files of its own that are newer. The
  /// engine rewinds what was recorded. The same step may be sampled again.
  virtual void rewind(std::int64_t /*step*/) {}

  static constexpr const char* kind = "output";

  static weald_output_calls calls() {
    return {sizeof(weald_output_calls),
            [](void* self, std::int64_t step, double time) {
              return detail::with<Output>(self, [&](Output& it) { it.sample(step, time); });
            },
            [](void* self, std::int64_t step) {
              return detail::with<Output>(self, [&](Output& it) { it.rewind(step); });
            },
            nullptr,
            nullptr,
            0};
  }
};

/// An output whose files are written while the run steps: see Delivery.
class BackgroundOutput : public Output {
public:
  /// Collective. Moves the latest sample on, and returns whether it is whole, as it must be if this
  /// `waits`. Until then, or a failure, there is no other sample() and no rewind().
  virtual bool finish(bool waits) = 0;

  static weald_output_calls calls() {
    weald_output_calls calls = Output::calls();
    calls.finish = detail::finish<BackgroundOutput>;
    return calls;
  }
};

/// An output that sees every step, whatever its schedule. It is created ahead of the others, which
/// may therefore read the fields that it publishes.
class Observer : public Output {
public:
  /// Collective. The state at `time` is about to advance by `step`. Keep what is learnt in
  /// State::of_observer(), since the run may go back, and write no file.
  virtual void observe(double time, double step) = 0;

  static weald_output_calls calls() {
    weald_output_calls calls = Output::calls();
    calls.observe = [](void* self, double time, double step) {
      return detail::with<Observer>(self, [&](Observer& it) { it.observe(time, step); });
    };
    return calls;
  }
};

}  // namespace weald

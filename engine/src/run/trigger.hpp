// Whether something that has an `every` is due.
#pragma once

#include <optional>

#include "case/value.hpp"
#include "run/clock.hpp"

namespace weald::engine {

class Trigger {
public:
  /// Never fires if `options` has no `every`.
  explicit Trigger(const Value& options) { reschedule(options); }

  void reschedule(const Value& options) {
    schedule_.reset();
    if (options.has("every")) schedule_ = options.schedule("every");
  }

  void default_to(const Schedule& schedule) {
    if (!schedule_) schedule_ = schedule;
  }
  void default_to_automatic() { default_to({Schedule::Unit::automatic, 0}); }

  bool is_scheduled() const { return schedule_.has_value(); }
  /// Such a one fires after each step, until it is given its interval.
  bool is_automatic() const { return schedule_ && schedule_->unit == Schedule::Unit::automatic; }
  void set_automatic_interval(double seconds) { automatic_interval_ = seconds; }

  /// Once after each step. `walltime` is the same on every rank.
  bool fires(const Clock& clock, double walltime = 0) {
    if (!schedule_) return false;
    if (!is_automatic() && schedule_->unit != Schedule::Unit::walltime) {
      return clock.has_reached(*schedule_);
    }
    if (walltime < last_walltime_ + (is_automatic() ? automatic_interval_ : schedule_->interval)) {
      return false;
    }
    last_walltime_ = walltime;
    return true;
  }

private:
  std::optional<Schedule> schedule_;
  double last_walltime_ = 0;
  double automatic_interval_ = 0;
};

}  // namespace weald::engine

// The time that a rank computes, without its waits for others. Only that tells a slow rank from one
// that waits for it.
#pragma once

#include <algorithm>

#include "parallel/stopwatch.hpp"

namespace weald::engine {

/// For a drill: makes one thread's work take longer.
class Drag {
public:
  /// Sleeps until work of so many seconds has taken `factor` times as long. Returns what it took.
  double stretched(double seconds, double factor);
  void forget_excess() { owed_ = std::max(owed_, 0.0); }

private:
  double owed_ = 0;  // negative after a sleep that was too long
};

class Effort {
public:
  /// Its life is a wait.
  class Pause {
  public:
    explicit Pause(Effort& effort) : effort_(effort) {
      if (effort.is_timing_) effort.count();
    }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() {
      if (effort_.is_timing_) effort_.since_pause_ = {};
    }

  private:
    Effort& effort_;
  };

  void start();
  /// The seconds of computing since start().
  double stop();
  /// For a drill: from now on, timed computing takes `factor` times as long.
  void stretch(double factor) { factor_ = factor; }
  double factor() const { return is_timing_ ? factor_ : 1; }
  /// Computing that was timed, and stretched, elsewhere during a pause.
  void add(double seconds) { busy_ += is_timing_ ? seconds : 0; }

private:
  void count() { busy_ += drag_.stretched(since_pause_.seconds(), factor_); }

  bool is_timing_ = false;
  Stopwatch since_pause_;
  double busy_ = 0;
  double factor_ = 1;
  Drag drag_;
};

}  // namespace weald::engine

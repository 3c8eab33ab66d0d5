// The time that a rank computes, without its waits for others. Only that tells a slow rank from one
// that waits for it.
#pragma once

#include <algorithm>

#include "parallel/stopwatch.hpp"
#include "parallel/usage.hpp"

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
  /// Its life is a wait, unless it spans work that is timed apart.
  class Pause {
  public:
    explicit Pause(Effort& effort, bool is_wait = true) : effort_(effort), is_wait_(is_wait) {
      if (effort.is_timing_) effort.count();
      life_ = {};
    }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() {
      if (is_wait_) effort_.usage_.traffic.waiting += life_.seconds();
      if (effort_.is_timing_) effort_.since_pause_ = {};
    }

  private:
    Effort& effort_;
    bool is_wait_;
    Stopwatch life_;
  };

  /// Its life is one call of a kernel.
  class Kernel {
  public:
    Kernel(Effort& effort, std::string_view name, const Work& work)
        : usage_(effort.usage_), name_(name), work_(work), waited_(usage_.traffic.waiting) {}
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    ~Kernel() {
      usage_.count_kernel(name_, work_, life_.seconds() - (usage_.traffic.waiting - waited_));
    }

  private:
    Usage& usage_;
    std::string_view name_;
    Work work_;
    double waited_;
    Stopwatch life_;
  };

  Usage& usage() { return usage_; }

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
  Usage usage_;
};

}  // namespace weald::engine

#pragma once

#include <chrono>

namespace weald::engine {

/// Wall time since it was made.
class Stopwatch {
public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

inline double unix_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace weald::engine

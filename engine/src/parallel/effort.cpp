#include "parallel/effort.hpp"

#include <chrono>
#include <thread>

namespace weald::engine {

double Drag::stretched(double seconds, double factor) {
  owed_ += (factor - 1) * seconds;
  if (owed_ <= 0) return seconds;
  const Stopwatch stopwatch;
  std::this_thread::sleep_for(std::chrono::duration<double>(owed_));
  const double slept = stopwatch.seconds();
  owed_ -= slept;
  return seconds + slept;
}

void Effort::start() {
  is_timing_ = true;
  busy_ = 0;
  drag_.forget_excess();
  since_pause_ = {};
}

double Effort::stop() {
  if (is_timing_) count();
  is_timing_ = false;
  return busy_;
}

}  // namespace weald::engine

// The least tolerance at which a code is short enough.
#pragma once

#include <algorithm>
#include <cmath>

namespace hdf5 {

/// The secant method on the logarithms of both, held within a bracket.
class ToleranceSearch {
public:
  /// A code may be this much shorter than it has to be.
  static constexpr double window = 1.05;

  /// Of a field whose largest size is `scale`, and which spreads over `range`.
  ToleranceSearch(double scale, double range)
      : least_(std::log(scale * 0x1p-44)),
        most_(std::log(scale * 0x1p10)),
        at_(std::clamp(std::log(range / 100), least_, most_)) {}

  /// `excess(tolerance)` is the code's length over that allowed. Its last call is with the result.
  /// A second search goes on from what the first has learnt.
  template <class Excess>
  double run(Excess excess) {
    constexpr int most_trials = 16;
    const double half = std::log(window) / 2;
    double low = least_;
    double high = most_;
    bool is_bracketed = false;
    double last = 0;
    double last_miss = 0;
    for (int trial = 0; trial < most_trials; ++trial) {
      const double miss = std::log(excess(std::exp(at_))) + half;
      if (std::abs(miss) <= half || at_ == (miss > 0 ? most_ : least_)) return std::exp(at_);
      if (trial > 0) slope_ = std::clamp((miss - last_miss) / (at_ - last), -3.0, -0.02);
      is_bracketed = is_bracketed || (trial > 0 && (miss > 0) != (last_miss > 0));
      (miss > 0 ? low : high) = at_;
      if (is_bracketed && high - low < 0.01) break;
      last = at_;
      last_miss = miss;
      const double margin = is_bracketed ? (high - low) / 10 : 0;
      at_ = std::clamp(at_ - miss / slope_, low + margin, high - margin);
    }
    // The length leaps over the window.
    at_ = high;
    excess(std::exp(at_));
    return std::exp(at_);
  }

private:
  double least_, most_;
  double at_;
  double slope_ = -0.4;
};

}  // namespace hdf5

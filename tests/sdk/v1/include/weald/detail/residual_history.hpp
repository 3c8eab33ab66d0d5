// The residuals of one solve, iteration by iteration, in bounded memory.
//
// Internal: it may change in any release.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/abi/plugin.h>

namespace weald::detail {

/// Entry i is the residual after i * stride() iterations, but the last is always the newest.
class ResidualHistory {
public:
  /// Allocates, so that listening never does.
  void start(double residual) {
    values_.reserve(capacity + 1);
    values_.assign(1, residual);
    stride_ = 1;
    count_ = 0;
  }

  /// For one call of a solver, whose residuals are to be multiplied by `factor`.
  weald_listener listener(double factor) {
    factor_ = factor;
    has_heard_ = false;
    return {[](void* user, double residual) {
              auto& self = *static_cast<ResidualHistory*>(user);
              if (!std::isfinite(residual)) return;
              self.add(self.factor_ * residual);
              self.has_heard_ = true;
            },
            this};
  }

  /// After that call: the true residual takes the place of the solver's last estimate.
  void confirm(double residual) {
    if (!has_heard_) add(residual);
    values_.back() = residual;
  }

  const std::vector<double>& values() const { return values_; }
  std::int64_t stride() const { return stride_; }

private:
  static constexpr std::size_t capacity = 8192;

  void add(double residual) {
    if (count_++ % stride_ != 0) values_.pop_back();
    values_.push_back(residual);
    if (values_.size() <= capacity || count_ % stride_ != 0) return;
    for (std::size_t i = 0; i <= capacity / 2; ++i) values_[i] = values_[2 * i];
    values_.resize(capacity / 2 + 1);
    stride_ *= 2;
  }

  std::vector<double> values_;
  std::int64_t stride_ = 1;
  std::int64_t count_ = 0;
  double factor_ = 1;
  bool has_heard_ = false;
};

}  // namespace weald::detail

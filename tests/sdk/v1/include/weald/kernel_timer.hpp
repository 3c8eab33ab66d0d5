// A timer that also tells `weald report` how much work it spans.
#pragma once

#include <weald/abi/kernels.h>
#include <weald/context.hpp>

namespace weald {

/// What this rank must do at the least. The bytes are those between the memory and the caches.
struct Workload {
  double flops = 0;
  double bytes = 0;
  int threads = 1;
};

/// Of one line in a sweep that works on even and odd parts.
constexpr double sweep_flops(int inputs, int outputs) { return inputs * (outputs + 1.0); }

class KernelTimer {
public:
  /// `name` must outlive it.
  KernelTimer(const Context& context, const char* name, const Workload& work)
      : timer_(context, name),
        run_(context.handle()),
        name_(name),
        work_(work),
        start_(table().busy_clock(run_)) {}
  KernelTimer(const KernelTimer&) = delete;
  KernelTimer& operator=(const KernelTimer&) = delete;
  ~KernelTimer() {
    table().count(run_, name_, work_.flops, work_.bytes,
                  (table().busy_clock(run_) - start_) * work_.threads);
  }

private:
  static const weald_kernels_api& table() {
    static const auto& found = detail::extension<weald_kernels_api>(WEALD_KERNELS);
    return found;
  }

  Timer timer_;
  weald_run* run_;
  const char* name_;
  Workload work_;
  double start_;
};

}  // namespace weald

// What a rank has spent since its world was made.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/carriage.hpp"

namespace weald::engine {

struct Traffic {
  double waiting = 0;  ///< seconds
  double messages = 0;
  double bytes = 0;
  double reductions = 0;  ///< and other calls among all ranks
};

/// What a kernel must do at the least. Its bytes pass between the memory and the caches.
struct Work {
  double flops = 0;
  double bytes = 0;
  bool is_single = false;  ///< in precision
};

struct KernelUsage {
  std::string name;
  Work work;
  double calls = 0;
  double seconds = 0;  ///< without waiting
};

struct Usage {
  void count_message(std::size_t bytes) {
    ++traffic.messages;
    traffic.bytes += static_cast<double>(bytes);
  }

  void count_kernel(std::string_view name, const Work& work, double seconds) {
    auto kernel = std::ranges::find(kernels, name, &KernelUsage::name);
    if (kernel == kernels.end()) kernel = kernels.insert(kernel, {std::string(name), {}});
    kernel->work = {kernel->work.flops + work.flops, kernel->work.bytes + work.bytes,
                    work.is_single};
    kernel->seconds += seconds;
    ++kernel->calls;
  }

  Traffic traffic;
  std::array<double, carriage_names.size()> exchanges{};
  std::vector<KernelUsage> kernels;
};

}  // namespace weald::engine

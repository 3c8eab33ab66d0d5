// The energy that the run's nodes have used, by the RAPL counters of their processors and memory.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "parallel/world.hpp"

namespace weald::engine {

/// It counts all that runs on those nodes. WEALD_POWERCAP names another folder than the kernel's.
class EnergyMeter {
public:
  explicit EnergyMeter(const World& world);

  /// Collective. Since it was made, unless a node has no counter that can be read. A counter wraps
  /// after some minutes, so call this more often than that.
  std::optional<double> joules();

private:
  struct Counter {
    std::filesystem::path file;
    double range;
    double last;
  };

  const World& world_;
  bool reads_its_node_;
  std::vector<Counter> counters_;
  double microjoules_ = 0;
};

}  // namespace weald::engine

#include "observe/energy.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <string>

namespace weald::engine {
namespace {

template <class T>
std::optional<T> first_in(const std::filesystem::path& path) {
  T value{};
  return std::ifstream(path) >> value ? std::optional(value) : std::nullopt;
}

}  // namespace

EnergyMeter::EnergyMeter(const World& world)
    : world_(world), reads_its_node_(world.node_of(world.rank()) == world.rank()) {
  if (!reads_its_node_) return;
  const char* named = std::getenv("WEALD_POWERCAP");
  std::error_code failure;
  for (std::filesystem::directory_iterator zone(named != nullptr ? named : "/sys/class/powercap",
                                                failure);
       !failure && zone != end(zone); zone.increment(failure)) {
    // The other zones are parts of a package, or span several.
    const std::string name = first_in<std::string>(zone->path() / "name").value_or("");
    if (!zone->path().filename().string().starts_with("intel-rapl:") ||
        !(name.starts_with("package") || name == "dram")) {
      continue;
    }
    const auto range = first_in<double>(zone->path() / "max_energy_range_uj");
    const auto now = first_in<double>(zone->path() / "energy_uj");
    if (range && now) counters_.push_back({zone->path() / "energy_uj", *range, *now});
  }
}

std::optional<double> EnergyMeter::joules() {
  for (Counter& counter : counters_) {
    const double now = first_in<double>(counter.file).value_or(counter.last);
    microjoules_ += now - counter.last + (now < counter.last ? counter.range : 0);
    counter.last = now;
  }
  std::array<double, 2> sums{microjoules_, reads_its_node_ && counters_.empty() ? 1.0 : 0.0};
  world_.reduce(Reduction::sum, sums);
  return sums[1] == 0 ? std::optional(sums[0] / 1e6) : std::nullopt;
}

}  // namespace weald::engine

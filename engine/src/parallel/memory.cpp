#include "parallel/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <limits>

namespace weald::engine {
namespace {

constexpr double unlimited_bytes = std::numeric_limits<double>::infinity();

double bytes_in_status(const std::string& key) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == key && status >> kibibytes) break;
  }
  return 1024 * kibibytes;
}

double bytes_left_under(int resource, const std::string& key_of_use) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited_bytes;
  return std::max(static_cast<double>(limit.rlim_cur) - bytes_in_status(key_of_use), 0.0);
}

/// In a container, only the top of `group` may exist. A file without a limit holds "max".
double lowest_limit(std::filesystem::path folder, const std::filesystem::path& group,
                    const char* file_name) {
  double lowest = unlimited_bytes;
  for (const std::filesystem::path& name : "." / group.relative_path()) {
    folder /= name;
    double bytes = 0;
    if (std::ifstream(folder / file_name) >> bytes) lowest = std::min(lowest, bytes);
  }
  return lowest;
}

}  // namespace

double control_group_bytes(const std::filesystem::path& root) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  double lowest = unlimited_bytes;
  // Each line is NUMBER:CONTROLLERS:GROUP, and that of version 2 names no controller.
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      lowest = std::min(lowest, lowest_limit(mount, group, "memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      lowest = std::min(lowest, lowest_limit(mount / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return lowest;
}

double machine_bytes() {
  static const double bytes = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
      control_group_bytes("/"));
  return bytes;
}

double process_bytes() {
  return std::min(bytes_left_under(RLIMIT_AS, "VmSize:"), bytes_left_under(RLIMIT_DATA, "VmData:"));
}

double rank_bytes(const World& world) {
  int sharers = 0;
  for (int rank = 0; rank < world.size(); ++rank) {
    sharers += world.node_of(rank) == world.node_of(world.rank()) ? 1 : 0;
  }
  return std::min(machine_bytes() / sharers, process_bytes());
}

// getrusage would count the launcher's memory too, which it inherits across exec.
double peak_resident_bytes() { return bytes_in_status("VmHWM:"); }

std::string gibibytes(double bytes) {
  return concat(std::setprecision(3), bytes / (1 << 30), " GiB");
}

}  // namespace weald::engine

// The memory that the system lets this job have.
#pragma once

#include <filesystem>
#include <string>

#include "parallel/world.hpp"

namespace weald::engine {

/// That of the node, or less if a batch system or a container has set a limit.
double machine_bytes();

/// What `ulimit -v` and `ulimit -d` leave this process. Infinite if neither is set.
double process_bytes();

/// This rank's share of machine_bytes(), within process_bytes().
double rank_bytes(const World& world);

/// The lowest limit of this process's control groups and those above them, or infinity. `root`
/// stands for "/".
double control_group_bytes(const std::filesystem::path& root);

/// The most memory that this process has held.
double peak_resident_bytes();

/// Such as "1.25 GiB".
std::string gibibytes(double bytes);

}  // namespace weald::engine

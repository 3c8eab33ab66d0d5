// Refusing a coarse mesh before it is made, since every rank holds all of it.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <iomanip>
#include <string>

#include <weald/error.hpp>
#include <weald/sampler.hpp>

namespace coarse {

/// For a box and an extrusion, which a few digits in a case can make as large as they like.
inline constexpr double most_made_trees = 1 << 21;
inline constexpr double most_nodes = 1 << 27;

/// Would the system grant so much at once? A limit such as `ulimit -v` refuses it.
inline bool can_reserve(double bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory != MAP_FAILED && munmap(memory, size) == 0;
}

/// Why so many trees cannot be made, or nothing if they can.
inline std::string objection(double trees, int dimension, int order, double most_trees) {
  const double nodes = trees * weald::power(order + 1, dimension);
  // Their lists are copied as they grow, are sorted and go to the engine, which adds the
  // neighbours.
  const double bytes = 3 * sizeof(weald::Point) * nodes + (dimension == 2 ? 400 : 1000) * trees;
  const bool is_allowed = trees <= most_trees && nodes <= most_nodes;
  if (is_allowed && can_reserve(bytes)) return "";
  const std::string limit =
      is_allowed ? "which is more than a process may have here"
      : trees > most_trees
          ? weald::concat("and the limit is ", std::setprecision(12), most_trees, " trees")
          : weald::concat("and the limit is ", std::setprecision(12), most_nodes, " nodes");
  return weald::concat(std::setprecision(12), trees, " trees need about ", std::setprecision(3),
                       bytes / (1 << 30), " GiB of memory on every rank, ", limit,
                       ". Use fewer, and raise \"level\".");
}

}  // namespace coarse

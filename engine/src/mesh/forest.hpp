// The forest of quadtrees or octrees, 2:1 balanced across faces, edges and corners.
// Every call that makes a forest, numbers its nodes or finds its ghosts is collective.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mesh/hanging.hpp"
#include "mesh/leaf.hpp"
#include "mesh/topology.hpp"
#include "parallel/partition.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

enum class Mark : std::int8_t { coarsen = -1, keep = 0, refine = 1 };

/// Another rank that holds some of this rank's nodes. Both list them in the same order.
struct Sharer {
  int rank;
  std::vector<std::int32_t> nodes;
};

/// The unique nodes of a continuous space on this rank: first the owned, then the others.
struct NodeNumbering {
  /// [element][node]. On a hanging face or edge these are the coarse neighbour's nodes.
  std::vector<std::int32_t> element_nodes;
  std::vector<Hanging> hanging;  ///< of each element, in lane 0
  std::int32_t owned = 0;
  std::int32_t count = 0;
  std::vector<Sharer> sharers;  ///< by rank
};

/// A leaf of another rank.
struct Ghost {
  Leaf leaf;
  int rank;
};

/// Never changes: adapting and partitioning make another.
class Forest {
public:
  using Pointer = std::shared_ptr<const Forest>;

  static Pointer uniform(const World& world, const Topology& topology, int level);
  /// From each rank's stretch of the leaves of a balanced forest. Any others are damage, and a
  /// `Fault::system`.
  static Pointer of_leaves(const World& world, const Topology& topology,
                           std::span<const Leaf> leaves);

  Forest() = default;
  Forest(const Forest&) = delete;
  Forest& operator=(const Forest&) = delete;
  virtual ~Forest() = default;

  const std::vector<Leaf>& leaves() const { return leaves_; }
  const Cuts& cuts() const { return cuts_; }
  std::int64_t global_count() const { return cuts_.back(); }

  /// Changes each leaf by at most one level, and moves none to another rank. A family merges only
  /// if all its members are marked so and the balance allows it.
  virtual Pointer adapted(std::span<const Mark> marks) const = 0;
  /// At `cuts`, as far as that keeps siblings together.
  virtual Pointer partitioned(const Cuts& cuts) const = 0;
  virtual NodeNumbering number_nodes(int degree) const = 0;
  /// All that touch this rank's leaves, if only at a corner, in forest order.
  virtual std::vector<Ghost> ghosts() const = 0;

protected:
  std::vector<Leaf> leaves_;
  Cuts cuts_;
};

}  // namespace weald::engine

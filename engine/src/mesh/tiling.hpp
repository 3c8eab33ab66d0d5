// Whether leaves from outside, as from a checkpoint, are those of a forest. p4est trusts them.
#pragma once

#include <span>

#include "mesh/leaf.hpp"
#include "mesh/topology.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

/// Collective. Do the ranks' stretches cover every tree exactly once, in forest order?
bool is_tiling(const World& world, const Topology& topology, std::span<const Leaf> leaves);

}  // namespace weald::engine

// Takes values at the Gauss nodes to other elements, or to another degree.
// <weald/discontinuous.hpp> says what is kept.
#pragma once

#include <cstddef>

#include "mesh/mesh.hpp"
#include "state/registry.hpp"

namespace weald::engine {

/// Collective. From `old`, through `adapted`, which came from its forest, to a partition of that.
void carry_discontinuous(BlockItem& item, const Mesh& old, const Forest& adapted,
                         const Mesh& target);

/// Collective. The item holds the mesh's elements at `old_degree`, in records of `old_width`.
/// Its tails will have `tail_width`.
void regrade_discontinuous(BlockItem& item, const Mesh& mesh, int old_degree, std::size_t old_width,
                           std::size_t tail_width);

}  // namespace weald::engine

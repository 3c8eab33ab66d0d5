// How the entries of a vector are spread over the ranks.
#pragma once

#include <cstddef>

#include "mesh/batches.hpp"
#include "parallel/partition.hpp"

namespace weald::engine {

struct Distribution {
  Distribution() = default;
  /// Collective.
  Distribution(const World& ranks, std::size_t owned_count, std::size_t node_count)
      : world(&ranks), owned(owned_count), nodes(node_count), cuts(cuts_from_count(ranks, owned)) {}

  /// The nodes, padded to whole batches.
  std::size_t stride() const { return (nodes + batch_width - 1) / batch_width * batch_width; }

  const World* world = nullptr;
  std::size_t owned = 0;
  std::size_t nodes = 0;  ///< with the copies of other ranks'
  Cuts cuts;              ///< which rank owns which global numbers
};

}  // namespace weald::engine

// The nodes that pieces share, and the constraints that tie the pieces together.
//
// Nodes that the same pieces share make up a face, an edge or a corner, and the mean over each is a
// primal unknown, which all those pieces have in common. So a piece that touches another is held.
#pragma once

#include <cstdint>
#include <vector>

#include <weald/operator.hpp>

#include "gathered_cholesky.hpp"
#include "mean_basis.hpp"
#include "subdomains.hpp"

namespace substructures {

struct PieceNodes {
  std::vector<std::int32_t> nodes;  ///< the free ones: the interior, and then the interface
  MeanBasis basis;
  std::vector<Name> constraints;
};

/// Collective. `work` is a vector of the operator's, in double precision.
std::vector<PieceNodes> classify_nodes(const weald::Operator& op, const Subdomains& subdomains,
                                       const std::vector<std::vector<int>>& pieces,
                                       weald::Vector& work);

}  // namespace substructures

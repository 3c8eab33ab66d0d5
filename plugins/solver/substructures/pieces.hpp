// The parts of subdomains that hold together, each of which becomes a substructure.
#pragma once

#include <vector>

#include "subdomains.hpp"

namespace substructures {

/// The elements of each piece, in order. Two elements of a subdomain hold together if they share a
/// face and are of like stiffness. So a piece can only float as a whole, and a large jump of a
/// coefficient lies between pieces, where the scaling makes up for it.
std::vector<std::vector<int>> find_pieces(const Subdomains& subdomains, int dimension, int degree);

}  // namespace substructures

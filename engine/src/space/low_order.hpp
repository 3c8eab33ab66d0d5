// The low-order refined matrix: a Helmholtz form on the sub-mesh of the Gauss-Lobatto nodes.
#pragma once

#include "space/assembly.hpp"

namespace weald::engine {

/// Collective. Spectrally equivalent to the operator, with at most 9 entries a row in 2D and 19 in
/// 3D, but for the rows at hanging faces and where more elements meet than in a grid.
SparseRows assemble_low_order(const Helmholtz& helmholtz);

}  // namespace weald::engine

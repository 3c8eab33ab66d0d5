// The Helmholtz operator's element matrices. <weald/abi/element_matrices.h> has the contracts.
#pragma once

#include <cstdint>

#include "space/helmholtz.hpp"

namespace weald::engine {

/// Collective.
void number_element_nodes(const Helmholtz& helmholtz, std::int32_t* nodes,
                          std::int64_t* global_numbers, std::uint8_t* is_prescribed);

void mark_hanging_positions(const Space& space, int element, std::uint8_t* hangs);

void compute_element_matrices(const Helmholtz& helmholtz, int first, int count, double* matrices);

}  // namespace weald::engine

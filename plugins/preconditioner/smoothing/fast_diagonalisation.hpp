// The inverse of a sum of tensor products, one problem in each SIMD lane (Lynch, Rice and Thomas
// 1964). With the modes S and eigenvalues L of each direction, it is
//
//   (Sy x Sx) (I x Lx + Ly x I)^-1 (Sy x Sx)^T, and likewise in three dimensions.
#pragma once

#include <weald/simd.hpp>

namespace smoothing {

/// The values that describe one direction: n x n modes as [node][mode], then n eigenvalues.
constexpr int line_record(int n) { return n * (n + 1); }

/// Solves in place, given one record for each direction.
template <class T>
using DiagonalisedSolve = void (*)(int dimension, const weald::Pack<T>* records,
                                   weald::Pack<T>* values);

/// For boxes of n nodes each way, where n is from 3 to max_degree + 1.
template <class T>
DiagonalisedSolve<T> diagonalised_solve(int n);

}  // namespace smoothing

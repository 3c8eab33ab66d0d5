// Orthonormal bases along one direction.
//
// They are orthonormal in the plain sum over the nodes, not in the integral. An error in the
// coefficients then spreads evenly over the nodes, and the corners get no more than their share.
#pragma once

#include <vector>

#include <weald/basis.hpp>

namespace wavelet {

/// Each row is one function of a basis, with n = degree + 1.
///
/// Matrix 0 is n by n, and has the polynomials on the Gauss-Lobatto nodes, by rising degree. Matrix
/// k is 2n by 2n, and acts on the coefficients of the polynomials on two runs of 2^(k-1) elements.
/// Its first n rows are the polynomials on both together, and the rest are Alpert's multiwavelets,
/// by rising number of vanishing moments.
std::vector<weald::Matrix> bases(int degree, int depth);

}  // namespace wavelet

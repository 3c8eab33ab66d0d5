// Additive Schwarz on the elements (Lottes and Fischer 2005).
//
// A subdomain is an element with all its nodes, so neighbours overlap in their common face, and
// each local problem is held at zero on the next nodes beyond. It is solved for the element's
// separable model, by fast diagonalisation. The fine side of a hanging face leaves that face to
// the coarse side.
#pragma once

#include <weald/operator.hpp>
#include <weald/options.hpp>

#include "smoothing/relaxation.hpp"

namespace smoothing {

/// How the solutions of the elements that share a node are averaged: each by its stiffness.
enum class Weighting {
  symmetric,   ///< the root of the weight before the solve, and again after it
  restricted,  ///< the whole weight after it
};

/// From the options of the plugin schwarz.
inline Weighting weighting_of(const weald::Options& options) {
  return options.text("weighting") == "symmetric" ? Weighting::symmetric : Weighting::restricted;
}

/// Collective. For an operator of degree 2 or more, in either precision. The result does not remove
/// the normal part at sliding nodes.
Relaxation element_solves(const weald::Operator& op, Weighting weighting);

}  // namespace smoothing

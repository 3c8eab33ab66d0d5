#pragma once

#include <weald/operator.hpp>

#include "smoothing/relaxation.hpp"

namespace smoothing {

/// Collective. An estimate, from below, of the largest eigenvalue of the relaxation times the
/// operator. It depends on those two alone.
double largest_eigenvalue(const weald::Operator& op, const Relaxation& relaxation);

}  // namespace smoothing

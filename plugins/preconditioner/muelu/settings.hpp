// The parameter list that MueLu is set up with.
#pragma once

#include <weald/assessment.hpp>
#include <weald/options.hpp>

#include "../../trilinos/parameters.hpp"

namespace muelu {

/// weald's defaults for this many ranks, overridden by the `parameters` that the case gives.
Teuchos::ParameterList read_settings(const weald::Options& given, int ranks);

/// Notes in `traits` which of the `given` parameters, if any, makes the cycle unsymmetric.
void judge_symmetry(const weald::Options& given, weald::Traits& traits);

}  // namespace muelu

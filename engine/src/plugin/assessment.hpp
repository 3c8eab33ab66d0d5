// Asking solvers and preconditioners about a system before it is built.
#pragma once

#include <weald/abi/assessment.h>

#include "case/value.hpp"

namespace weald::engine {

/// Loads the plugin that `choice` names. Throws bad input if it cannot serve such a system.
weald_traits assess(weald_run* run, const Value& choice, const weald_outline& system);

}  // namespace weald::engine

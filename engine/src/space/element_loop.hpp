// A plugin's kernel on an operator's elements. <weald/abi/element_loop.h> has the contracts.
#pragma once

#include <functional>

#include <weald/abi/element_loop.h>

#include "space/helmholtz.hpp"

namespace weald::engine {

int element_lanes(const Helmholtz& op);

/// Collective. Either vector may be null.
void loop_over_elements(const Helmholtz& op, int hanging, const Vector* input, Vector* output,
                        const std::function<void(const weald_element_group&)>& kernel);

}  // namespace weald::engine

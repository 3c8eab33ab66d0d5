#pragma once

#include <weald/abi/element_loop.h>

namespace weald::engine {

const weald_element_loop_api& element_loop_api();

}  // namespace weald::engine

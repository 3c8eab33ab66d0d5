// The limits of one core of this machine, which make its roofline.
#pragma once

#include <string>

#include "observe/json.hpp"

namespace weald::engine {

std::string processor_name();

/// `{processor, flops, bandwidth}`: in double precision, and from memory. Takes under a second.
Json measure_machine();

}  // namespace weald::engine

// The limits of this machine: those of one core, which make its roofline, and those of messages.
#pragma once

#include <string>

#include "observe/json.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

std::string processor_name();

/// `{processor, flops, bandwidth}`: in double precision, and from memory. Takes under a second.
Json measure_machine();

/// Collective, on two ranks. `{latency, gap, bandwidth}` while both send: the seconds of an
/// exchange of one small message, those that each further message adds, and the bytes a second of
/// large ones.
Json measure_network(const World& world);

}  // namespace weald::engine

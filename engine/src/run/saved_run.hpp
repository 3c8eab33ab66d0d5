// What a checkpoint's manifest says of the run, apart from its state.
#pragma once

#include <cstdint>

#include "observe/json.hpp"

namespace weald::engine {

/// Throws a `Fault::system`, as for any damage, unless `run` has the form that a run saves at
/// `step`. So nothing that reads it later can fail, by when files have been changed.
void expect_whole_run(const Json& run, std::int64_t step);

}  // namespace weald::engine

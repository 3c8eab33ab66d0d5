// The engine's commands that work on a case. Each returns its exit code.
#pragma once

#include "parallel/session.hpp"
#include "parallel/stopwatch.hpp"
#include "run/request.hpp"

namespace weald::engine {

/// Starts MPI, and runs or resumes. However that ends, the folder and the user are told once.
int launch(const Request& request, bool is_supervised, const Stopwatch& since_start);

/// Validates without running, and says how large the run would be. With `adds_json`, a report in
/// words is followed by the one in JSON.
int check_case(const World& world, const Request& request, bool as_json, bool adds_json);

/// Prints the validated case as JSON, with every default.
int expand_case(const World& world, const Request& request);

/// Writes the validated case, with its overrides, as `file`.
int write_case(const World& world, const Request& request, const std::filesystem::path& file);

}  // namespace weald::engine

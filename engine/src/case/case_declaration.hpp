// The options that the engine itself declares: the top level of a case, and those that all plugins
// of a kind share.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "case/declaration.hpp"

namespace weald::engine {

class FaultList;
class Value;

inline constexpr auto plugin_kinds = std::to_array<std::string_view>(
    {"mesh", "physics", "forcing", "function", "solver", "preconditioner", "indicator", "balancer",
     "checkpoint", "output", "codec", "reader"});

/// The `Schema::json` of the keys of a case itself.
std::string case_schema();

const Declaration& case_declaration();

/// The `Schema::json` of the options that every plugin of `kind` has.
std::string common_schema(std::string_view kind);

/// Checks what relates two values of a case. `root` may lack any value that is at fault.
void check_relations(const Value& root, FaultList& faults);

}  // namespace weald::engine

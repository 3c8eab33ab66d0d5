// `--set KEY=VALUE`: changing one value of a case from the command line.
#pragma once

#include <string>
#include <vector>

#include "case/node.hpp"

namespace weald::engine {

/// KEY is a dotted path, in which an item of a list goes by its index, its name or its type. VALUE
/// is YAML; it replaces what was there, and `null` deletes. Throws `InputErrors`.
void apply_overrides(Node& root, const std::vector<std::string>& assignments);

/// Of `KEY=[A, B, ...]`: each item, as the VALUE of an override. Throws `InputErrors`.
std::vector<std::string> varied_values(const std::string& variation);

}  // namespace weald::engine

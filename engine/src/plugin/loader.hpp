// Loading a plugin's library, and refusing one that cannot work with this engine.
#pragma once

#include <weald/abi/plugin.h>

#include "case/catalog.hpp"
#include "case/value.hpp"

namespace weald::engine {

/// Its tables have this engine's sizes, with zeros for what it is too old to know, and every call
/// that it must have. They stay, like the library, for the life of the process. Throws bad input
/// at `choice`.
const weald_plugin& load_plugin(const Catalog& catalog, const Value& choice);

}  // namespace weald::engine

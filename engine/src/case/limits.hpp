// Bounds on a case, far above any real one, so that no file can exhaust the memory or the stack.
#pragma once

#include <cstddef>

namespace weald::engine::limits {

inline constexpr std::size_t file_bytes = 4UL << 20U;
/// These two count a value again for each alias of it.
inline constexpr std::size_t values = 250'000;
inline constexpr std::size_t text_bytes = 16UL << 20U;
/// Of lists and maps, of plugins that are each other's defaults, and of brackets.
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t keys = 10'000;  // of one map
/// Each of parameters, tables, functions, fields and the like, and the plugins of one list.
inline constexpr std::size_t definitions = 1000;
inline constexpr std::size_t expression_characters = 8000;

}  // namespace weald::engine::limits

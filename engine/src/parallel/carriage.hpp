// The methods of gather-scatter, as `parallel.exchange` names them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weald::engine {

enum class Carriage : std::uint8_t {
  pairwise,
  neighborhood,
  crystal_router,
  one_sided,
  shared_memory
};

inline constexpr auto carriage_names = std::to_array<std::string_view>(
    {"pairwise", "neighborhood", "crystal-router", "one-sided", "shared-memory"});

constexpr std::size_t index_of(Carriage method) { return static_cast<std::size_t>(method); }

}  // namespace weald::engine

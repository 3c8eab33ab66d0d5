// Numbers that look random, and are the same in every run.
#pragma once

#include <cstdint>

#include "../../plugins/basics/split_mix.hpp"

namespace conformance {

/// From -1 to 1.
inline double random_number(std::uint64_t seed, std::uint64_t index) {
  return basics::random_number(basics::split_mix(seed) + index);
}

}  // namespace conformance

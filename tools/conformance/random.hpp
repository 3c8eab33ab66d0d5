// Numbers that look random, and are the same in every run.
#pragma once

#include <cstdint>

#include "../../plugins/basics/split_mix.hpp"

namespace conformance {

/// From -1 to 1.
inline double random_number(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(basics::random_bits(basics::split_mix(seed) + index) >> 11) * 0x1p-52 -
         1;
}

}  // namespace conformance

// Random bits that are a function of a number alone, and so the same on any rank and after a
// restart: SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <cstdint>

namespace basics {

/// What the generator adds to its state for each number.
inline constexpr std::uint64_t split_mix_step = 0x9e3779b97f4a7c15;

/// The number that follows this state.
constexpr std::uint64_t split_mix(std::uint64_t state) {
  std::uint64_t bits = state + split_mix_step;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// Number `index` of the sequence that starts from a state of zero.
constexpr std::uint64_t random_bits(std::uint64_t index) {
  return split_mix(index * split_mix_step);
}

/// The same, in [-1, 1).
constexpr double random_number(std::uint64_t index) {
  return static_cast<double>(random_bits(index) >> 11) * 0x1p-52 - 1;
}

}  // namespace basics

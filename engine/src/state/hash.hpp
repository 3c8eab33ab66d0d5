// The hashes of states and checkpoints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace weald::engine {

inline constexpr int hash_digits = 16;

/// XXH3, 64 bits.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed);

/// The sum of the records' hashes, each seeded with its global number. Summed over the ranks, it
/// does not depend on who holds what.
std::uint64_t hash_records(std::span<const std::byte> records, std::uint64_t record_bytes,
                           std::int64_t first);

std::string hexadecimal(std::uint64_t hash);

}  // namespace weald::engine

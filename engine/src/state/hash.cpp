#include "state/hash.hpp"

#include <iomanip>

// Compiled here, it gets the build's instruction set.
#define XXH_INLINE_ALL
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // falsely, in GCC 12's AVX-512 header
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <xxhash.h>
#pragma GCC diagnostic pop

#include <weald/error.hpp>

namespace weald::engine {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_records(std::span<const std::byte> records, std::uint64_t record_bytes,
                           std::int64_t first) {
  std::uint64_t sum = 0;
  for (std::size_t offset = 0; offset < records.size(); offset += record_bytes) {
    sum += hash_bytes(records.subspan(offset, record_bytes), first++);
  }
  return sum;
}

std::string hexadecimal(std::uint64_t hash) {
  return concat(std::hex, std::setfill('0'), std::setw(hash_digits), hash);
}

}  // namespace weald::engine

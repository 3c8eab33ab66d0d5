#include "format.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

// Compiled here, it gets the build's instruction set.
#define XXH_INLINE_ALL
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"  // falsely, in GCC 12's AVX-512 header
#include <xxhash.h>
#pragma GCC diagnostic pop

#include "../../basics/interleave.hpp"

namespace stored {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "The format is little-endian.");

int Header::columns() const {
  int count = 0;
  for (const Array& array : arrays) count += array.column >= 0 ? array.width() : 0;
  return count;
}

double Header::ratio() const {
  double raw = 0;
  double kept = 0;
  for (std::size_t a = 1; a < arrays.size(); ++a) {
    raw += arrays[a].width();
    kept += arrays[a].width() / arrays[a].ratio;
  }
  return kept > 0 ? raw / kept : 1;
}

double Header::error() const {
  double largest = 0;
  for (std::size_t a = 1; a < arrays.size(); ++a) largest = std::max(arrays[a].error, largest);
  return largest;
}

std::string Header::path_of(std::size_t array) const {
  return weald::concat(arrays[array].is_plain() ? "/" : "/encoded/", array == 0 ? "" : "fields/",
                       arrays[array].name);
}

Array coordinates_array(int dimension) {
  Array array{"coordinates", {"x", "y", "z"}};
  array.components.resize(dimension);
  return array;
}

std::uint32_t checksum_of(weald::Span<const char> bytes) {
  return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

Chunk::Chunk(weald::Code code)
    : coarse_bytes(code.coarse_count),
      coarse_checksum(checksum_of({code.bytes.data(), code.coarse_count})),
      bytes(code.bytes.size()),
      checksum(checksum_of(code.bytes)) {}

Box Box::around(int dimension, const double* points, std::size_t count, std::size_t stride) {
  Box box{{}, {}};
  for (int i = 0; i < dimension; ++i, points += stride) {
    const auto [least, most] = std::minmax_element(points, points + count);
    box.low[i] = *least;
    box.high[i] = *most;
  }
  return box;
}

void Box::include(const Box& other) {
  for (int i = 0; i < 3; ++i) {
    low[i] = std::min(low[i], other.low[i]);
    high[i] = std::max(high[i], other.high[i]);
  }
}

bool Box::meets(const Box& other, double margin) const {
  for (int i = 0; i < 3; ++i) {
    if (!(low[i] - margin <= other.high[i] && other.low[i] <= high[i] + margin)) return false;
  }
  return true;
}

double Box::longest_side() const {
  return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
}

std::size_t Block::record_bytes(int columns) {
  return sizeof first + sizeof count + sizeof box + columns * sizeof(Chunk) + sizeof(XXH64_hash_t);
}

void Block::append_record(std::int64_t number, weald::Bytes& records) const {
  const std::size_t start = records.size();
  const auto append = [&](const void* part, std::size_t size) {
    records.resize(records.size() + size);
    std::memcpy(&records[records.size() - size], part, size);
  };
  append(&first, sizeof first);
  append(&count, sizeof count);
  append(&box, sizeof box);
  append(chunks.data(), chunks.size() * sizeof(Chunk));
  const XXH64_hash_t hash = XXH3_64bits_withSeed(&records[start], records.size() - start, number);
  append(&hash, sizeof hash);
}

bool Block::read_record(std::int64_t number, int columns, const char* record) {
  const char* next = record;
  const auto take = [&](void* part, std::size_t size) {
    std::memcpy(part, next, size);
    next += size;
  };
  chunks.resize(columns);
  take(&first, sizeof first);
  take(&count, sizeof count);
  take(&box, sizeof box);
  take(chunks.data(), chunks.size() * sizeof(Chunk));
  const XXH64_hash_t found = XXH3_64bits_withSeed(record, next - record, number);
  XXH64_hash_t hash = 0;
  take(&hash, sizeof hash);
  return hash == found;
}

weald::Bytes Block::add_plain(const weald::Patch& patch, int components, const double* values) {
  for (int c = 0; c < components; ++c) {
    chunks.emplace_back(weald::Coder::copy_of(patch, values + c * patch.value_count));
  }
  return rows_of(patch, components, values);
}

weald::Bytes rows_of(const weald::Patch& patch, int components, const double* values) {
  weald::Bytes bytes(components * patch.bytes());
  basics::interleave(values, components, patch.value_count,
                     reinterpret_cast<double*>(bytes.data()));
  return bytes;
}

}  // namespace stored

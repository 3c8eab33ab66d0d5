// What a field file holds. docs/formats.md specifies it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <weald/kinds/codec.hpp>

namespace stored {

inline constexpr const char* format_name = "weald-fields";
inline constexpr int format_version = 1;
inline constexpr const char* no_codec = "none";

/// The coordinates, or a field.
struct Array {
  std::string name;
  std::vector<std::string> components;
  std::string codec = no_codec;
  double ratio = 1;
  double error = 0;         ///< the largest at any node
  std::uint64_t bytes = 0;  ///< of its code, unless it is plain
  int column = -1;          ///< of its first component among the blocks' chunks, if they have it

  bool is_plain() const { return codec == no_codec; }
  int width() const { return static_cast<int>(components.size()); }
};

struct Header {
  int dimension = 0;
  int degree = 0;
  std::int64_t step = 0;
  double time = 0;
  std::int64_t elements = 0;
  std::int64_t blocks = 0;
  std::vector<Array> arrays;  ///< the coordinates, and then the fields

  std::size_t nodes() const { return weald::power(degree + 1, dimension); }
  int columns() const;
  /// Over all fields.
  double ratio() const;
  double error() const;
  /// Of the dataset of an array.
  std::string path_of(std::size_t array) const;
};

Array coordinates_array(int dimension);

/// One component in one block.
struct Chunk {
  Chunk() = default;
  explicit Chunk(weald::Code code);

  std::uint32_t coarse_bytes = 0;
  std::uint32_t coarse_checksum = 0;
  std::uint32_t bytes = 0;  ///< the coarse ones included
  std::uint32_t checksum = 0;
};

std::uint32_t checksum_of(weald::Span<const char> bytes);

struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  weald::Point low{far, far, far};
  weald::Point high{-far, -far, -far};

  /// Of `count` points, whose directions are `stride` apart. In 2D, z is zero.
  static Box around(int dimension, const double* points, std::size_t count, std::size_t stride);
  void include(const Box& other);
  bool meets(const Box& other, double margin) const;
  double longest_side() const;
};

/// From [component][element][node] to [element][node][component].
weald::Bytes rows_of(const weald::Patch& patch, int components, const double* values);

/// Consecutive elements, which decode without the others.
struct Block {
  std::int64_t first = 0;
  std::int64_t count = 0;
  Box box;
  std::vector<Chunk> chunks;  ///< by column

  /// Adds the chunks of a plain array's [component][element][node], and returns its rows.
  weald::Bytes add_plain(const weald::Patch& patch, int components, const double* values);

  static std::size_t record_bytes(int columns);
  /// As a row of /blocks, where it has this number.
  void append_record(std::int64_t number, weald::Bytes& records) const;
  /// Returns whether the record matches its checksum.
  bool read_record(std::int64_t number, int columns, const char* record);
};

}  // namespace stored

// One .vtu file of cells that are all alike, so that each rank can compute where its own go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weald/file.hpp>

namespace paraview {

enum class Section { points, cells, point_data, cell_data };

/// A DataArray, whose values are made cell by cell as they are written.
struct Array {
  /// `fill(cell, Value* values)` writes the `tuples` × `components` values of one local cell.
  template <class Value, class Fill>
  static Array of(Section section, std::string name, int tuples, int components, const Fill& fill) {
    const char* family = std::is_signed_v<Value> ? "Int" : "UInt";
    if (std::is_floating_point_v<Value>) family = "Float";
    return {section,
            std::move(name),
            weald::concat(family, 8 * sizeof(Value)),
            components,
            sizeof(Value) * tuples * components,
            [fill](int cell, void* values) { fill(cell, static_cast<Value*>(values)); },
            {}};
  }

  Section section;
  std::string name;
  std::string type;
  int components;
  std::size_t bytes_per_cell;
  std::function<void(int cell, void* values)> fill;
  std::vector<std::string> component_names;  ///< if empty, ParaView guesses them from their number
};

/// An XML header, then each array as its length in bytes and its raw values, then a footer.
class GridFile {
public:
  /// `cells` counts over all ranks. `arrays` must outlive this.
  GridFile(const std::vector<Array>& arrays, std::int64_t cells, int points_per_cell, double time);

  /// Writes all but the values. One rank does this.
  void write_frame(const weald::File& file) const;
  /// Writes the values of this rank's `count` cells, which begin at the global number `first`.
  void write_cells(const weald::File& file, std::int64_t first, int count) const;

private:
  std::string header(int points_per_cell, double time) const;
  std::string declarations(Section section, const char* tag) const;

  const std::vector<Array>& arrays_;
  std::int64_t cells_;
  std::vector<std::uint64_t> offsets_;  // of each array and of the footer, from the header's end
  std::string header_;
};

}  // namespace paraview

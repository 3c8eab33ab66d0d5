// What weald-fields does with a file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "selection.hpp"

namespace fields {

/// To a plain .h5 or a .vtu, by the suffix.
void export_fields(const Selection& selection, const std::vector<std::string>& names,
                   const std::filesystem::path& path);

/// Doubles to standard output: [element][node][component].
void print_values(const Selection& selection, const std::string& name);
/// Doubles from standard input, [point][3], and to standard output: [point][component].
void print_samples(stored::FieldFile& file, const std::string& name);
/// One line of JSON.
void print_description(const stored::FieldFile& file);

struct View {
  std::string field;
  weald::Point normal;
  std::optional<double> offset;  ///< by default, the middle
  int pixels;
};

/// A frame, as the output `slice` writes it.
void write_picture(stored::FieldFile& file, const View& view, const std::filesystem::path& path);

}  // namespace fields

// Places in a case file, and how they are shown to the user.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace weald::engine {

/// A text that values come from.
struct Source {
  std::string name;  ///< the file's path as the user gave it, or "--set KEY=VALUE"
  std::string text;  ///< in UTF-8
};

struct Location {
  std::shared_ptr<const Source> source;
  int line = 0;            ///< from 1; 0 stands for the source as a whole, as for an override
  std::size_t offset = 0;  ///< of the first byte, within the line
  std::size_t width = 1;   ///< in bytes

  /// From 1, in characters; 0 if there is no line.
  int column() const;
  /// "FILE:LINE:COLUMN", or the name of the source if there is no line.
  std::string where() const;
  std::string_view line_text() const;
  /// The line and, below it, carets. Each begins with a line break. A long line is cut to fit.
  std::string excerpt() const;

  bool operator==(const Location&) const = default;
};

/// A location together with the dotted key, such as "physics.viscosity", of the value there.
struct Site {
  Location location;
  std::string key;

  /// The key of the entry or item `name` of this value.
  std::string key_of(std::string_view name) const;
};

/// `text`, cut short if it is too long for a message.
std::string abridged(std::string_view text);
/// The same, in double quotes.
std::string in_quotes(std::string_view text);

}  // namespace weald::engine

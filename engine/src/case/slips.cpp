#include "case/slips.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include <weald/error.hpp>

#include "case/formula.hpp"

namespace weald::engine {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// A line that begins as "key:value".
std::optional<Slip> find_cramped_colon(const Location& line) {
  const std::string_view text = line.line_text();
  const std::size_t colon = text.find_first_of(":# {[\"'", text.find_first_not_of(" -"));
  if (colon == nowhere || text[colon] != ':' ||
      text.find_first_not_of(" \t", colon + 1) != colon + 1) {
    return std::nullopt;
  }
  return Slip{{line.source, line.line, colon}, "Put a space after the colon."};
}

/// A value that begins with one of YAML's own signs, or holds the colon of `a ? b : c`.
std::optional<Slip> find_unquoted_expression(const Location& line) {
  const std::string_view text = line.line_text().substr(0, line.line_text().find(" #"));
  if (text.starts_with('#')) return std::nullopt;
  if (const std::size_t mark = text.find('?'); text.find(':', mark) != nowhere) {
    return Slip{{line.source, line.line, mark},
                "YAML takes the colon in this unquoted expression for that of a key. Write "
                "if(condition, a, b) instead of condition ? a : b."};
  }
  const std::size_t colon = text.find(": ");
  const std::size_t first = colon == nowhere ? nowhere : text.find_first_not_of(' ', colon + 1);
  if (first == nowhere) return std::nullopt;
  const std::string_view value = text.substr(first, text.find_last_not_of(' ') + 1 - first);
  const bool opens_block =
      value.find_first_of("|>") == 0 && value.find_first_not_of("+-123456789", 1) == nowhere;
  if (opens_block || (value.find_first_of("|>!@%`") != 0 && !value.starts_with("- "))) {
    return std::nullopt;
  }
  return Slip{{line.source, line.line, first, value.size()},
              concat("YAML cannot read a value that begins with \"", value[0],
                     "\". Put the whole expression in quotes.")};
}

/// The parser sometimes takes it for something else.
std::optional<Slip> find_indenting_tab(const Location& location) {
  const std::string_view text = location.line_text();
  const std::size_t tab = text.find('\t');
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == nowhere || tab > first || text[first] == '#') return std::nullopt;
  return Slip{{location.source, location.line, tab}, "YAML is indented with spaces, not tabs."};
}

}  // namespace

Slip explain_syntax(const Location& location, const std::string& complaint) {
  if (location.source->text.starts_with("```")) {
    return {{location.source, 1, 0, 3}, "Delete the lines of ``` that were copied with the case."};
  }
  // The parser notices some only on the next line.
  for (int number = location.line; number >= std::max(1, location.line - 1); --number) {
    const Location line{location.source, number};
    const bool is_in_brackets = complaint.find("flow") != nowhere;
    if (auto slip = find_indenting_tab(line); slip && !is_in_brackets) return *slip;
    if (auto slip = find_cramped_colon(line)) return *slip;
    if (auto slip = find_unquoted_expression(line)) return *slip;
  }
  if (complaint.find("escape") != nowhere || complaint.find("hex") != nowhere) {
    return {location, "Within double quotes, \\ begins an escape. In a path, write / instead."};
  }
  return {location, "This is not valid YAML (" + abridged(complaint) +
                        "). Check the indentation and the brackets up to here. Put an expression "
                        "in quotes if it begins with a sign such as * or [, or holds \": \"."};
}

std::string decimal_comma_hint(const Location& location) {
  const std::string_view line = location.line_text();
  const std::size_t close = line.find(']', location.offset);
  if (close == nowhere) return "";
  const std::size_t open = line.rfind('[', close);
  if (open == nowhere) return "";
  const std::string_view list = line.substr(open, close - open);
  if (list.find(", ") == nowhere || list.find_first_of(".(") != nowhere) return "";
  for (std::size_t i = 1; i + 1 < list.size(); ++i) {
    if (list[i] == ',' && is_digit(list[i - 1]) && is_digit(list[i + 1])) {
      return " Every comma in a list parts two items: write a decimal as 1.5.";
    }
  }
  return "";
}

}  // namespace weald::engine

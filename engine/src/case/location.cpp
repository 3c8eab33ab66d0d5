#include "case/location.hpp"

#include <algorithm>

#include <weald/error.hpp>

namespace weald::engine {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

/// The last place at or before `offset` where `text` can be cut without splitting a character.
std::size_t cut_at(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return text.size();
  while (offset > 0 && !starts_character(text[offset])) --offset;
  return offset;
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  return line;
}

}  // namespace

std::string_view Location::line_text() const {
  if (line == 0) return {};
  std::string_view text = source->text;
  for (int skipped = 1; skipped < line; ++skipped) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

int Location::column() const {
  return line == 0 ? 0 : static_cast<int>(characters(line_text().substr(0, offset))) + 1;
}

std::string Location::where() const {
  if (line == 0) return source->name;
  return source->name + ":" + std::to_string(line) + ":" + std::to_string(column());
}

std::string Location::excerpt() const {
  constexpr std::size_t most_shown = 110;
  constexpr std::size_t shown_before = 50;
  constexpr std::size_t gutter = 5;

  const std::string_view text = line_text();
  if (text.empty()) return "";
  const std::size_t start = cut_at(text, offset);
  const bool fits = text.size() <= most_shown || start <= shown_before;
  const std::size_t first = fits ? 0 : cut_at(text, start - shown_before);
  const std::size_t last = cut_at(text, first + most_shown);

  const std::string before =
      (first > 0 ? "..." : "") + on_one_line(text.substr(first, start - first));
  const std::string rest = on_one_line(text.substr(start, last - start));
  const std::size_t carets = std::max<std::size_t>(1, characters(rest.substr(0, width)));
  std::string number = std::to_string(line);
  number.insert(0, gutter - std::min(gutter, number.size()), ' ');
  return concat('\n', number, " | ", before, rest, last < text.size() ? "..." : "", '\n',
                std::string(number.size(), ' '), " | ", std::string(characters(before), ' '),
                std::string(carets, '^'));
}

std::string Site::key_of(std::string_view name) const {
  return key.empty() ? abridged(name) : key + "." + abridged(name);
}

std::string abridged(std::string_view text) {
  constexpr std::size_t longest = 100;
  if (text.size() <= longest) return on_one_line(text);
  return on_one_line(text.substr(0, cut_at(text, longest))) + "...";
}

std::string in_quotes(std::string_view text) { return '"' + abridged(text) + '"'; }

}  // namespace weald::engine

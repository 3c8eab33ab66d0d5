// How the text of a CSV file falls into lines, cells and numbers, for csv.hpp.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weald::detail::csv {

inline constexpr std::size_t nowhere = std::string_view::npos;

/// A quoted cell may carry it over several lines of the file.
struct Line {
  int number;
  std::string_view text;
  bool is_comment;
};

struct Cell {
  std::string text;
  std::size_t place;
};

/// Spreadsheets and web pages write a no-break space and a typographic minus.
inline std::string with_plain_signs(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool is_space = text.substr(0, 2) == "\xC2\xA0";
    const bool is_minus = text.substr(0, 3) == "\xE2\x88\x92";
    plain += is_space ? ' ' : is_minus ? '-' : text[0];
    text.remove_prefix(is_space ? 2 : is_minus ? 3 : 1);
  }
  return plain;
}

/// The quote that closes the one at `open`, if that stands at the end of a cell.
inline std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t close = text.find('"', open + 1);
  while (close != nowhere && text.substr(close, 2) == "\"\"") close = text.find('"', close + 2);
  const bool ends_cell =
      close != nowhere &&
      (close + 1 == text.size() || text.substr(close + 1, 1).find_first_of(" \t,;\r\n") == 0);
  return ends_cell ? close : nowhere;
}

/// Not a row that begins with a spreadsheet's error, such as #DIV/0! or #N/A in some language.
inline bool is_comment(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;"));
  for (const std::string_view missing : {"#N/A", "#N/B", "#N/D", "#NV", "#I/T"}) {
    if (word == missing) return false;
  }
  return word[0] == '#' && word.back() != '!' && word.back() != '?';
}

inline std::size_t end_of_row(std::string_view text) {
  std::size_t at = text.find_first_of("\"\r\n");
  while (at != nowhere && text[at] == '"') {
    const bool opens = at == 0 || text.substr(at - 1, 1).find_first_of("\t,;") == 0;
    const std::size_t close = opens ? closing_quote(text, at) : nowhere;
    at = text.find_first_of("\"\r\n", (close == nowhere ? at : close) + 1);
  }
  return std::min(at, text.size());
}

/// Without those that hold only separators. A comment loses its #.
inline std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::size_t first = line.find_first_not_of(" \t,;\"");
    if (first != nowhere && is_comment(line.substr(first)) && line.find('"') > first) {
      lines.push_back({number, line.substr(first + 1), true});
    } else if (first != nowhere) {
      line = text.substr(0, end_of_row(text));
      lines.push_back({number, line, false});
      number += static_cast<int>(std::count(line.begin(), line.end(), '\n'));
    }
    text.remove_prefix(line.size());
    text.remove_prefix(text.substr(0, 2) == "\r\n" ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

/// The separator ' ' stands for any run of spaces and tabs.
inline std::vector<Cell> split(std::string_view text, char separator) {
  std::vector<Cell> cells{{"", 1}};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_blank = text[i] == ' ' || text[i] == '\t';
    const bool is_started = !cells.back().text.empty();
    const std::size_t close = text[i] == '"' && !is_started ? closing_quote(text, i) : nowhere;
    if (close != nowhere) {
      cells.back().text = text.substr(i + 1, close - i - 1);
      i = close;
    } else if (separator == ' ' ? is_blank && is_started : text[i] == separator) {
      cells.push_back({"", i + 2});
    } else if (is_started || !is_blank) {
      cells.back().text += text[i];
    }
  }
  for (Cell& cell : cells) {
    cell.text.erase(cell.text.find_last_not_of(" \t") + 1);
    cell.text.erase(0, cell.text.find_first_not_of(" \t"));
  }
  return cells;
}

/// Without the empty cells at the end.
inline std::size_t filled(const std::vector<Cell>& cells) {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].text.empty()) --count;
  return count;
}

/// With a decimal point or comma, and an exponent of e or d.
inline std::optional<double> parse(std::string text) {
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'd' || letter == 'D') letter = 'e';
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

inline bool is_number(const Cell& cell) { return parse(cell.text).has_value(); }

/// Could `mark` part thousands here, as in 1,250?
inline bool may_group_digits(std::string_view text, char mark) {
  const std::size_t first = text.find_first_not_of("+-");
  const std::size_t at = text.find_first_not_of("0123456789", first);
  return at != nowhere && text[at] == mark && at > first && at <= first + 3 && text[first] != '0' &&
         text.size() == at + 4 && text.find_first_not_of("0123456789", at + 1) == nowhere;
}

/// The one that parts a number from another cell in most of the last lines, or else ' '.
inline char separator_of(const std::vector<Line>& lines) {
  constexpr std::size_t sample = 100;
  const auto is_cut_badly = [](const Cell& cell) {
    const std::size_t other = cell.text.find_first_of(";\t");
    if (other != nowhere) return parse(cell.text.substr(0, other)).has_value();
    return !cell.text.empty() && cell.text.back() == ',' && is_number(cell);
  };
  char best = ' ';
  std::size_t most = 0;
  for (const char separator : {';', '\t', ','}) {  // the first wins a tie
    std::size_t seen = 0;
    std::size_t votes = 0;
    for (auto line = lines.rbegin(); line != lines.rend() && seen < sample; ++line) {
      if (line->is_comment) continue;
      ++seen;
      const std::vector<Cell> cells = split(line->text, separator);
      const auto is_filled = [](const Cell& cell) { return !cell.text.empty(); };
      votes += std::count_if(cells.begin(), cells.end(), is_filled) > 1 &&
               std::any_of(cells.begin(), cells.end(), is_number) &&
               std::none_of(cells.begin(), cells.end(), is_cut_badly);
    }
    if (votes > most) best = separator;
    most = std::max(most, votes);
  }
  return best;
}

}  // namespace weald::detail::csv

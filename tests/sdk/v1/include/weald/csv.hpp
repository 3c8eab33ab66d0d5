// A table of numbers that a case names by its path, as spreadsheets and scripts write them.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weald/detail/csv_cells.hpp>
#include <weald/file.hpp>
#include <weald/options.hpp>
#include <weald/text.hpp>
#include <weald/world.hpp>

namespace weald {

/// Cells are parted by commas, semicolons, tabs or spaces, and may be quoted. Numbers have a
/// decimal point or comma. Empty rows and those that begin with # are skipped, and so is a title.
/// The header is the one or two rows of text above the numbers. Failing that, it is the last
/// comment above them, if that has a cell for each column, as NumPy writes it. Faults are bad
/// input, with their line.
class Csv {
public:
  /// Collective. The root reads the file for all.
  static Csv read(const World& world, const Options& path) {
    std::string text;
    world.on_root([&] { text = bytes_of(path.text()); });
    world.broadcast(text);
    return {path.text(), text};
  }

  /// On this rank alone.
  static Csv read(const std::string& path) { return {path, bytes_of(path)}; }

  Csv(std::string name, std::string_view bytes) : name_(std::move(name)) {
    const std::optional<std::string> decoded = to_utf8(bytes);
    if (!decoded) fail(1, 1, "this is not a text file. Save the sheet as CSV.");
    const std::string text = detail::csv::with_plain_signs(*decoded);
    const std::vector<detail::csv::Line> lines = detail::csv::lines_of(text);
    separator_ = detail::csv::separator_of(lines);
    for (const detail::csv::Line& line : lines) {
      if (!line.is_comment)
        rows_.push_back({line.number, detail::csv::split(line.text, separator_)});
    }
    take_header();
    if (titles_.empty()) take_header_from_comment(lines);
    for (const Row& row : rows_) {
      require_columns(row);
      for (const Cell& cell : row.cells) note_decimal_mark(cell);
    }
  }

  /// Empty if the file has none.
  const std::vector<std::string>& header() const { return header_; }
  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return columns_; }

  /// The column of this name, or else the only one that differs from it just in capitals, or in a
  /// unit such as "x [m]".
  std::optional<std::size_t> find(const std::string& name) const {
    for (const Row& titles : titles_) {
      std::vector<std::size_t> same;
      std::vector<std::size_t> near;
      for (std::size_t column = 0; column < columns_; ++column) {
        const std::string& title = titles.cells[column].text;
        if (title == name) same.push_back(column);
        if (is_alike(title, name) || is_alike(without_unit(title), name)) near.push_back(column);
      }
      if (same.size() > 1) {
        fail(titles.line, titles.cells[same[1]].place, "two columns are named \"", name,
             "\". Rename one.");
      }
      if (same.size() == 1) return same[0];
      if (near.size() == 1) return near[0];
    }
    return std::nullopt;
  }

  double number(std::size_t row, std::size_t column) const {
    const Cell& cell = rows_[row].cells[column];
    const auto refuse = [&](const char* why) {
      fail(rows_[row].line, cell.place, "\"", cell.text.substr(0, 40), "\" ", why);
    };
    if (cell.text.empty()) {
      fail(rows_[row].line, cell.place, "this cell is empty. Give a number, or delete the row.");
    }
    const std::optional<double> value = detail::csv::parse(cell.text);
    if (!value || !std::isfinite(*value)) {
      refuse(
          "is not a finite number. Write one without a unit or a thousands separator, or put "
          "# before the row to skip it.");
    }
    if (is_ambiguous(cell.text)) {
      refuse(
          "may have a decimal mark or a thousands separator. Save the file with decimal points, "
          "and without thousands separators.");
    }
    return *value;
  }

  template <class... Parts>
  [[noreturn]] void fail_at(std::size_t row, const Parts&... message) const {
    fail(rows_[row].line, 1, message...);
  }

private:
  using Cell = detail::csv::Cell;
  struct Row {
    int line;
    std::vector<Cell> cells;
  };

  template <class... Parts>
  [[noreturn]] void fail(int line, std::size_t place, const Parts&... message) const {
    throw Error(Fault::bad_input, name_, ":", line, ":", place, ": ", message...);
  }

  /// Every rank holds the cells, in many times the bytes of the file.
  static std::string bytes_of(const std::string& path) {
    constexpr std::uint64_t most_mebibytes = 16;
    if (File::open_to_read(path).size() <= most_mebibytes << 20U) return read_file(path);
    throw Error(Fault::bad_input, path, ": a CSV file may be at most ", most_mebibytes,
                " MiB long. Keep only the rows and columns that the case uses.");
  }

  static bool is_alike(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char c, unsigned char d) {
      return std::tolower(c) == std::tolower(d);
    });
  }

  static std::string_view without_unit(std::string_view title) {
    title = title.substr(0, title.find_first_of("(["));
    return title.substr(0, title.find_last_not_of(" \r\n") + 1);
  }

  static bool has_number(const Row& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), detail::csv::is_number);
  }

  /// Such a row is never skipped, as "Sample rate;100" above a header is.
  static bool is_surely_data(const Row& row) {
    const auto begins_as_number = [](const Cell& cell) {
      const std::size_t first = cell.text.find_first_not_of("+-.");
      return first < cell.text.size() && cell.text.find_first_of("0123456789#") == first;
    };
    const std::vector<Cell>& cells = row.cells;
    return detail::csv::is_number(cells[0]) ||
           std::count_if(cells.begin(), cells.end(), detail::csv::is_number) > 1 ||
           (cells.size() > 1 && begins_as_number(cells[0]) && begins_as_number(cells[1]));
  }

  /// Leaves only the data in `rows_`.
  void take_header() {
    auto data = std::find_if(rows_.begin(), rows_.end(), is_surely_data);
    if (data == rows_.end()) data = std::find_if(rows_.begin(), rows_.end(), has_number);
    if (data == rows_.end()) fail(1, 1, "there is no row of numbers. Give at least one.");
    while (data != rows_.begin() && has_number(data[-1])) --data;
    const std::vector<Row> above(rows_.begin(), data);
    rows_.erase(rows_.begin(), data);

    columns_ = detail::csv::filled(rows_[0].cells);
    const std::size_t names = above.empty() ? 0 : detail::csv::filled(above.back().cells);
    if (names > 1 && separator_ != ' ') {
      columns_ = std::max(columns_, std::min(names, rows_[0].cells.size()));
      require_columns(above.back());
    }
    // The nearest row may hold units, and the one above it the names.
    for (std::size_t up = 1; up <= std::min<std::size_t>(above.size(), 2); ++up) {
      take_titles(above[above.size() - up]);
    }
  }

  void take_header_from_comment(const std::vector<detail::csv::Line>& lines) {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (!line->is_comment || line->number > rows_[0].line) continue;
      take_titles({line->number, detail::csv::split(line->text, separator_)});
      return;
    }
  }

  void take_titles(const Row& row) {
    const bool is_title = columns_ > 1 && detail::csv::filled(row.cells) == 1;
    if (is_title || !fits(row) || has_number(row)) return;
    titles_.push_back(row);
    header_.clear();
    for (std::size_t column = 0; column < columns_; ++column) {
      header_.push_back(row.cells[column].text);
    }
  }

  bool fits(const Row& row) const {
    return detail::csv::filled(row.cells) <= columns_ && columns_ <= row.cells.size();
  }

  void require_columns(const Row& row) const {
    if (fits(row)) return;
    fail(row.line, 1, "this row has ", detail::csv::filled(row.cells), " cells, and line ",
         rows_[0].line, " has ", columns_,
         ". Give every row the same number, or put # before a row to skip it.",
         separator_ == ',' ? " With decimal commas, part the cells by semicolons." : "");
  }

  void note_decimal_mark(const Cell& cell) {
    const std::size_t at = cell.text.find_first_of(".,");
    if (at == std::string::npos || detail::csv::may_group_digits(cell.text, cell.text[at])) return;
    bool& is_seen = cell.text[at] == '.' ? has_decimal_point_ : has_decimal_comma_;
    is_seen = is_seen || detail::csv::is_number(cell);
  }

  /// 1,250 and 1.250 take their meaning from the other numbers, or else from the separator.
  bool is_ambiguous(const std::string& text) const {
    if (detail::csv::may_group_digits(text, '.')) return has_decimal_comma_;
    if (!detail::csv::may_group_digits(text, ',')) return false;
    return has_decimal_point_ || !(has_decimal_comma_ || separator_ == ';');
  }

  std::string name_;
  char separator_ = ' ';
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
  std::size_t columns_ = 0;
  std::vector<Row> titles_;  // the nearest to the data first
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace weald

#include "case/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include <weald/csv.hpp>

#include "case/value.hpp"

namespace weald::engine {
namespace {

struct Table {
  std::vector<double> x, y;
  double period = 0;  // or none

  double operator()(const double* arguments) const {
    double at = arguments[0];
    if (!std::isfinite(at)) return std::nan("");
    if (period > 0) at -= period * std::floor((at - x.front()) / period);
    const std::size_t right = std::ranges::upper_bound(x, at) - x.begin();
    if (right == 0) return y.front();
    if (right == x.size()) return y.back();
    const std::size_t left = right - 1;
    return y[left] + (at - x[left]) / (x[right] - x[left]) * (y[right] - y[left]);
  }
};

std::size_t find_column(const Csv& file, const Value& choice) {
  const std::string& name = choice.text();
  if (const auto column = file.find(name)) return *column;
  std::size_t number = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data(), end, number).ptr == end && number >= 1 &&
      number <= file.columns()) {
    return number - 1;
  }
  choice.fail("the file has no column ", in_quotes(name), ".", suggestion(name, file.header()),
              " Columns also have the numbers 1 to ", file.columns(), ".");
}

/// Joins the last row to the first one of the next period.
void close_period(Table& table, const Value& period) {
  table.period = period.number();
  const double span = table.x.back() - table.x.front();
  if (span > table.period * (1 + 1e-6)) {
    period.fail("the rows span ", span, ", which is more than this period. Give only one period.");
  }
  if (span >= table.period) return;
  table.x.push_back(table.x.front() + table.period);
  table.y.push_back(table.y.front());
}

}  // namespace

void describe_table(Schema& table) {
  table.path("path", "A CSV file, with or without a header.");
  table
      .text("columns",
            "The argument's column and the value's, by their names or their numbers from 1. The "
            "argument must not fall from row to row.")
      .list(2, 2)
      .otherwise("[1, 2]");
  table
      .number("period",
              "Repeats the rows with this period. Without it, the first and the last value hold "
              "beyond the ends.")
      .above(0)
      .optional();
}

Callable read_table(const Value& options) {
  const Csv file = Csv::read(options.text("path"));
  const std::size_t argument = find_column(file, options["columns"].at(0));
  const std::size_t value = find_column(file, options["columns"].at(1));
  Table table;
  for (std::size_t row = 0; row < file.rows(); ++row) {
    table.x.push_back(file.number(row, argument));
    table.y.push_back(file.number(row, value));
    if (row > 0 && table.x[row] < table.x[row - 1]) {
      file.fail_at(row, table.x[row], " follows ", table.x[row - 1],
                   ". Sort the rows by the table's argument.");
    }
  }
  if (options.has("period")) close_period(table, options["period"]);
  return {1, std::move(table)};
}

}  // namespace weald::engine

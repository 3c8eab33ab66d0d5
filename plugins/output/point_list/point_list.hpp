// The `points` of probes and profiles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <optional>
#include <string>
#include <vector>

#include <weald/csv.hpp>
#include <weald/formula.hpp>
#include <weald/schema.hpp>

namespace point_list {

/// Every rank holds all points, and each sample has a row for each.
inline constexpr int most_points_on_a_line = 1'000'000;

inline void describe_points(weald::Schema& forms) {
  forms.number("list", "A list of points.").per_dimension().list();
  forms.group("line", "Equally spaced points on a straight line.", [](weald::Schema& line) {
    line.number("from", "The first point.").per_dimension();
    line.number("to", "The last point.").per_dimension();
    line.integer("count", "The number of points, both ends included.")
        .at_least(2)
        .at_most(most_points_on_a_line);
  });
  forms.group("file", "The points of a CSV file.", [](weald::Schema& file) {
    file.path(
        "path",
        "One point a row. A header picks the columns x, y and z; without one, the coordinates "
        "are the only columns.");
  });
}

inline std::vector<weald::Point> read_line(const weald::Options& line) {
  const weald::Point from = line["from"].point();
  const weald::Point to = line["to"].point();
  std::vector<weald::Point> points(line.integer("count"), to);
  const std::size_t gaps = points.size() - 1;
  for (std::size_t i = 0; i < gaps; ++i) {
    const double fraction = static_cast<double>(i) / static_cast<double>(gaps);
    for (int d = 0; d < 3; ++d) points[i][d] = from[d] + fraction * (to[d] - from[d]);
  }
  return points;
}

inline std::vector<weald::Point> read_table(const weald::Csv& table, std::size_t dimension) {
  std::vector<std::optional<std::size_t>> columns(3);
  for (std::size_t d = 0; d < 3; ++d) {
    // The second name is ParaView's.
    columns[d] = table.find(std::string(1, "xyz"[d]));
    if (!columns[d]) columns[d] = table.find(weald::concat("Points:", d));
  }
  if (std::none_of(columns.begin(), columns.end(),
                   [](auto column) { return column.has_value(); }) &&
      table.columns() == dimension) {
    columns = {0, 1, 2};
  }
  std::vector<weald::Point> points(table.rows());
  for (std::size_t d = 0; d < dimension; ++d) {
    if (!columns[d]) {
      table.fail_at(0, "there is no column ", "xyz"[d],
                    ". Name the columns in a header, or give only ", "the ", dimension,
                    " coordinates.");
    }
    for (std::size_t row = 0; row < table.rows(); ++row)
      points[row][d] = table.number(row, *columns[d]);
  }
  return points;
}

inline std::vector<weald::Point> read_points(const weald::Options& points,
                                             const weald::Context& context) {
  if (points.alternative() == "file") {
    return read_table(weald::Csv::read(context.world(), points["path"]),
                      context.mesh().dimension());
  }
  if (points.alternative() == "line") return read_line(points);
  if (points.size() == 0) points.fail("give at least one point.");
  std::vector<weald::Point> list;
  for (const weald::Options point : points) list.push_back(point.point());
  return list;
}

/// The option to blame for one of the points.
inline weald::Options source_of(const weald::Options& points, std::size_t point) {
  return points.alternative() == "list" ? points.at(point) : points;
}

/// With enough digits to show that a point is just outside.
inline std::string text_of(const weald::Point& point, int dimension) {
  constexpr int digits = 12;
  std::vector<std::string> coordinates(dimension);
  for (int d = 0; d < dimension; ++d) {
    coordinates[d] = weald::concat(std::setprecision(digits), point[d]);
  }
  return "(" + weald::join(coordinates, ", ") + ")";
}

}  // namespace point_list

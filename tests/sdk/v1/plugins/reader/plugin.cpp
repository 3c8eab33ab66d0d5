// A reader for weald: starts a case from a table of scattered points. Replace the table with your
// own format, such as another code's restart file.
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <weald/csv.hpp>
#include <weald/weald.hpp>

namespace {

// Each rank makes these calls by itself, for its own points.
class MyPlugin final : public weald::Reader {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`.
  static void describe(weald::Schema& schema) {
    schema.summary("Reads a table of x, y and fields, and weights its rows by inverse distance.");
    schema.number("power", "Of the distance. A higher one favours the nearest row.")
        .above(0)
        .at_most(16)
        .otherwise(4.0);
  }

  MyPlugin(const weald::Options& options, const weald::Context& /*context*/)
      : power_(options.number("power")) {}

  Contents open(const std::filesystem::path& path) override {
    const weald::Csv table = weald::Csv::read(path.string());
    if (table.header().size() < 3 || table.rows() == 0) {
      throw weald::Error(weald::Fault::bad_input, "give a header such as x,y,u, and some rows.");
    }
    rows_.resize(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t c = 0; c < table.columns(); ++c) rows_[row].push_back(table.number(row, c));
    }
    return {2, {table.header().begin() + 2, table.header().end()}};
  }

  // To refuse a point that the file does not cover, return its index.
  std::size_t locate(weald::Span<const weald::Point> points) override {
    points_.assign(points.begin(), points.end());
    return points.size();
  }

  // A weighted mean never overshoots, so it also serves where the nearest value is asked for.
  void read(std::size_t component, bool /*is_nearest*/, double* values) override {
    for (const weald::Point& point : points_) {
      double sum = 0;
      double weights = 0;
      for (const std::vector<double>& row : rows_) {
        const double distance = std::hypot(row[0] - point[0], row[1] - point[1]);
        const double weight = std::pow(distance + 1e-12, -power_);
        sum += weight * row[2 + component];
        weights += weight;
      }
      *values++ = sum / weights;
    }
  }

private:
  double power_;
  std::vector<std::vector<double>> rows_;
  std::vector<weald::Point> points_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")

// A rectangle or a cuboid, divided into trees along a grid.
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/weald.hpp>

#include "../shared/equal_parts.hpp"
#include "../shared/tree_budget.hpp"

namespace {

using Index = std::array<int, 3>;

constexpr const char* axes = "xyz";

/// Appends the cells from `low` up to `high` along a Z-shaped curve. Halving the longest side gives
/// Morton's order for a power of two, and keeps any stretch compact for other counts.
void append_along_curve(const Index& low, const Index& high, std::vector<Index>& cells) {
  int longest = 0;
  for (int d = 1; d < 3; ++d) {
    if (high[d] - low[d] >= high[longest] - low[longest]) longest = d;
  }
  if (high[longest] - low[longest] == 1) {
    cells.push_back(low);
    return;
  }
  Index first_high = high;
  Index second_low = low;
  first_high[longest] = second_low[longest] = (low[longest] + high[longest]) / 2;
  append_along_curve(low, first_high, cells);
  append_along_curve(second_low, high, cells);
}

void describe_grid(weald::Schema& grid) {
  for (const char* axis : {"x", "y", "z"}) {
    grid.number(axis, "Where trees meet, in rising order. The box's own ends may be left out.")
        .list()
        .optional();
  }
}

class Box final : public weald::MeshSource {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "A rectangle or a cuboid of trees, with the boundaries xmin, xmax, ymin, ymax, zmin "
        "and zmax.");
    schema.number("min", "The lowest corner. Two numbers make a 2D mesh, and three a 3D one.")
        .list(2, 3);
    schema.number("max", "The highest corner: above `min` in every direction.").list(2, 3);
    schema
        .integer("trees",
                 "How many equal trees lie along each direction that `grid` leaves out. By "
                 "default, one each way.")
        .at_least(1)
        .list(2, 3)
        .optional();
    schema.group("grid", "Trees of unequal widths, in any of the directions.", describe_grid)
        .optional();
    schema
        .choice("periodic", "The directions whose two ends are joined. These have no boundaries.",
                {"x", "y", "z"})
        .list()
        .otherwise("[]");
  }

  Box(const weald::Options& options, const weald::Context& context)
      : dimension_(static_cast<int>(options["min"].size())) {
    require_dimension(options["max"]);
    if (options.has("trees")) read_counts(options["trees"]);
    for (int d = 0; d < dimension_; ++d) {
      breakpoints_[d] =
          coarse::equal_parts(options["min"].at(d), options["max"].at(d), counts_[d], axes[d]);
    }
    if (options.has("grid")) read_grid(options["grid"], context);
    for (const weald::Options direction : options["periodic"]) {
      const int d = direction.text()[0] - 'x';
      if (d >= dimension_) direction.fail("a 2D box has no z direction.");
      is_periodic_[d] = true;
    }
  }

  weald::Trees build() override {
    std::vector<Index> cells;
    append_along_curve({0, 0, 0}, counts_, cells);

    weald::Trees trees;
    trees.dimension = dimension_;
    for (const Index& cell : cells) add_corners(cell, trees);
    name_boundaries(cells, trees);
    join_periodic_ends(cells, trees);
    return trees;
  }

private:
  void require_dimension(const weald::Options& list) const {
    if (static_cast<int>(list.size()) == dimension_) return;
    list.fail("this has ", list.size(), " numbers, but \"min\" has ", dimension_,
              ". Give one for each direction.");
  }

  void read_counts(const weald::Options& list) {
    require_dimension(list);
    double trees = 1;
    for (const weald::Options count : list) trees *= count.number();
    limit_trees(trees, list);
    for (int d = 0; d < dimension_; ++d) counts_[d] = static_cast<int>(list.at(d).integer());
  }

  void limit_trees(double trees, const weald::Options& cause) const {
    const std::string objection = coarse::objection(trees, dimension_, 1, coarse::most_made_trees);
    if (!objection.empty()) cause.fail(objection);
  }

  void read_grid(const weald::Options& grid, const weald::Context& context) {
    for (int d = 0; d < 3; ++d) {
      const std::string axis(1, axes[d]);
      if (!grid.has(axis)) continue;
      if (d >= dimension_) grid[axis].fail("a 2D box has no z direction.");
      breakpoints_[d] = between(breakpoints_[d].front(), breakpoints_[d].back(), grid[axis]);
      const int count = static_cast<int>(breakpoints_[d].size()) - 1;
      if (counts_[d] != 1 && counts_[d] != count) {
        context.warn(weald::concat(grid[axis].where(), ": the grid makes ", count, " trees in ",
                                   axis, ", in place of the ", counts_[d], " of \"trees\"."));
      }
      counts_[d] = count;
    }
    limit_trees(1.0 * counts_[0] * counts_[1] * counts_[2], grid);
  }

  /// The listed breakpoints with both ends, which the list may give within round-off.
  static std::vector<double> between(double low, double high, const weald::Options& list) {
    const double round_off = 1e-12 * (high - low);
    std::vector<double> points{low};
    double previous = -HUGE_VAL;
    for (const weald::Options item : list) {
      const double point = item.number();
      if (point < low - round_off || point > high + round_off) {
        item.fail("this lies outside the box, which goes from ", low, " to ", high, ".");
      }
      if (point <= previous + round_off)
        item.fail("this must be above ", previous, ", the one before.");
      if (point > low + round_off && point < high - round_off) points.push_back(point);
      previous = point;
    }
    points.push_back(high);
    return points;
  }

  void add_corners(const Index& cell, weald::Trees& trees) const {
    for (int corner = 0; corner < 1 << dimension_; ++corner) {
      std::int64_t vertex = 0;
      weald::Point position{};
      for (int d = dimension_ - 1; d >= 0; --d) {
        const int i = cell[d] + ((corner >> d) & 1);
        vertex = vertex * (counts_[d] + 1) + i;
        position[d] = breakpoints_[d][i];
      }
      trees.vertices.push_back(vertex);
      trees.nodes.push_back(position);
    }
  }

  void name_boundaries(const std::vector<Index>& cells, weald::Trees& trees) const {
    const int faces = 2 * dimension_;
    trees.boundaries.assign(cells.size() * faces, -1);
    for (int face = 0; face < faces; ++face) {
      const int d = face / 2;
      if (is_periodic_[d]) continue;
      const bool is_low = face % 2 == 0;
      const auto boundary = static_cast<std::int32_t>(trees.boundary_names.size());
      trees.boundary_names.push_back(weald::concat(axes[d], is_low ? "min" : "max"));
      for (std::size_t tree = 0; tree < cells.size(); ++tree) {
        if (cells[tree][d] == (is_low ? 0 : counts_[d] - 1)) {
          trees.boundaries[tree * faces + face] = boundary;
        }
      }
    }
  }

  void join_periodic_ends(const std::vector<Index>& cells, weald::Trees& trees) const {
    const auto number = [&](const Index& cell) {
      return cell[0] + counts_[0] * (cell[1] + counts_[1] * cell[2]);
    };
    std::vector<std::int32_t> tree_at(cells.size());
    for (std::size_t tree = 0; tree < cells.size(); ++tree) {
      tree_at[number(cells[tree])] = static_cast<std::int32_t>(tree);
    }
    for (int d = 0; d < dimension_; ++d) {
      for (const Index& cell : cells) {
        if (!is_periodic_[d] || cell[d] != 0) continue;
        Index opposite = cell;
        opposite[d] = counts_[d] - 1;
        trees.periodic.push_back(
            {{tree_at[number(cell)], tree_at[number(opposite)]}, {2 * d, 2 * d + 1}, {0, 1, 2, 3}});
      }
    }
  }

  int dimension_;
  Index counts_{1, 1, 1};
  std::array<std::vector<double>, 3> breakpoints_;
  std::array<bool, 3> is_periodic_{};
};

}  // namespace

WEALD_PLUGIN(Box, "box")

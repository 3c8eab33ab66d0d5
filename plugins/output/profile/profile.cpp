// Fields averaged over the line or the plane through each of some points.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "../point_list/columns.hpp"
#include "../point_list/point_list.hpp"
#include "section.hpp"
#include "wall.hpp"

namespace profile {
namespace {

class Profile final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "As `probes`, but each value is the mean over all of the line or plane through the point "
        "that lies in the mesh.");
    weald::declare_fields(schema, "The fields to average.");
    schema
        .choice("average",
                "The directions to average along. A point's coordinates in these do not matter.",
                {"x", "y", "z"})
        .one_or_list()
        .otherwise("[]");
    schema
        .either("points",
                "A list of points, {from, to, count} or {path}. With `boundary`, the default is "
                "its nodes in one cross-section, sorted by their coordinates.",
                point_list::describe_points)
        .optional();
    schema
        .text("boundary",
              "Moves each point to the nearest on these boundaries, and averages over them alone. "
              "They must run straight along the directions of `average`.")
        .one_or_list()
        .optional();
  }

  Profile(const weald::Options& options, const weald::Context& context)
      : context_(context),
        options_(options),
        dimension_(context.mesh().dimension()),
        fields_(weald::selected_fields(options, context)),
        keys_(point_list::columns(options, dimension_, fields_)),
        map_(context.mesh()),
        reader_(context) {
    const Axes averaged = read_averaged(options["average"]);
    for (int i = 0; i < dimension_; ++i) {
      if (std::count(averaged.begin(), averaged.end(), i) == 0) fixed_.push_back(i);
    }
    if (options.has("boundary")) wall_.emplace(context, options["boundary"], fixed_, averaged);
    if (options.has("points")) {
      given_ = point_list::read_points(options["points"], context);
    } else if (!wall_) {
      options.fail("give \"points\", or a \"boundary\" whose nodes are to serve.");
    } else if (fixed_.size() == 3) {
      options.fail(
          "give \"points\" or \"average\". For a whole surface, use vtk with \"boundary\".");
    }
  }

  /// Only the first mesh is searched at once, to refuse bad input early. Most others see no sample.
  void rebuild() override {
    is_placed_ = false;
    if (points_.empty()) place_points();
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {
    if (!is_placed_) place_points();
    // Each row has the size of its section where its number will be.
    const std::size_t width = keys_.size();
    std::vector<double> table(points_.size() * width);
    context_.world().together([&] { integrate(table); });
    context_.world().sum_each(table);
    for (std::size_t p = 0; p < points_.size(); ++p) {
      double* row = &table[p * width];
      const double size = std::exchange(row[0], static_cast<double>(p));
      std::copy_n(points_[p].begin(), dimension_, row + 1);
      for (std::size_t k = 1 + dimension_; k < width; ++k) row[k] /= size;
    }
    context_.record(options_.text("name"), keys_, table, 1 + dimension_);
  }

private:
  using Sites = std::vector<Section::Site>;

  Axes read_averaged(const weald::Options& list) const {
    Axes axes;
    for (const weald::Options item : list) {
      const int axis = item.text()[0] - 'x';
      if (axis >= dimension_) item.fail("a 2D mesh has no z direction.");
      if (std::count(axes.begin(), axes.end(), axis) > 0) item.fail("this is listed twice.");
      axes.push_back(axis);
    }
    if (static_cast<int>(axes.size()) == dimension_) {
      list.fail("this leaves no direction for a profile. Use integrals with \"mean\".");
    }
    return axes;
  }

  void place_points() {
    points_ = given_;
    if (wall_) {
      wall_->rebuild();
      if (given_.empty()) {
        points_ = wall_->nodes();
      } else {
        wall_->attract(points_);
      }
    }
    choose_nudges();
    is_placed_ = true;
  }

  /// A section along a face must count once, and one along a wall must count at all. So each is
  /// nudged to the side where it is largest. The longer nudges reach one that is a hair outside.
  void choose_nudges() {
    const Point reach = mesh_reach();
    nudges_.assign(points_.size(), {});
    std::vector<double> largest(points_.size());
    std::vector<std::size_t> wanted = all_points();
    for (const double length : {1e-9, 1e-7, 1e-6, 1e-5, 1e-4}) {
      const double gain = 1 + (wall_ ? 100 * length : 1e-3);  // more than the move itself explains
      for (int signs = 0; signs < 1 << fixed_.size() && !wanted.empty(); ++signs) {
        Point nudge{};
        for (std::size_t k = 0; k < fixed_.size(); ++k) {
          const int i = fixed_[k];
          // Unequal factors keep it off the diagonals.
          nudge[i] = ((signs >> k & 1) == 0 ? length : -length) * reach[i] / std::sqrt(1.0 + k);
        }
        const std::vector<double> sizes = measure(wanted, nudge);
        for (const std::size_t p : wanted) {
          if (sizes[p] <= gain * largest[p]) continue;
          largest[p] = sizes[p];
          nudges_[p] = nudge;
        }
      }
      // A curved wall differs from one level to the next, so a short nudge may find only a part.
      if (fixed_.size() > 1 && (wall_ || length < 1e-6)) continue;
      const auto is_found = [&](std::size_t p) { return largest[p] > 0; };
      wanted.erase(std::remove_if(wanted.begin(), wanted.end(), is_found), wanted.end());
    }
    for (const std::size_t p : wanted) {
      if (largest[p] == 0) refuse_outside(p);
    }
  }

  /// The mesh's size along each axis, or more where round-off calls for it.
  Point mesh_reach() {
    Box box;
    for (int element = 0; element < context_.mesh().element_count(); ++element) {
      map_.move_to(element);
      map_.for_nodes(-1, [&](const Point& node) { box.include(node); });
    }
    box = joined(box, context_.world());
    Point reach{};
    for (int i = 0; i < 3; ++i) reach[i] = box.side(i) + 1e-4 * std::abs(box.low[i]);
    return reach;
  }

  std::vector<std::size_t> all_points() const {
    std::vector<std::size_t> all(points_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  /// For a parallelepiped, however it is cut.
  int exact_rule_size() const { return dimension_ * context_.mesh().degree() / 2 + 2; }

  std::vector<double> measure(const std::vector<std::size_t>& wanted, const Point& nudge) {
    std::vector<double> sizes(points_.size());
    // A line along a curved wall can leave the mesh between few points, and seem whole.
    for_cuts(fixed_.size() == 1 ? 2 : exact_rule_size(), wanted,
             std::vector<Point>(points_.size(), nudge),
             [&](int /*element*/, std::size_t p, const Sites& sites) {
               for (const Section::Site& site : sites) sizes[p] += site.weight;
             });
    context_.world().sum_each(sizes);
    return sizes;
  }

  void integrate(std::vector<double>& table) {
    weald::Interpolant interpolant(dimension_, context_.mesh().degree());
    std::vector<double> weights(context_.mesh().nodes_per_element());
    int latest = -1;
    const auto add = [&](int element, std::size_t p, const Sites& sites) {
      if (std::exchange(latest, element) != element) reader_.move_to(element);
      double* row = &table[p * keys_.size()];
      std::fill(weights.begin(), weights.end(), 0);
      for (const Section::Site& site : sites) {
        interpolant.move_to(site.place);
        interpolant.add_transposed(site.weight, weights.data());
        row[0] += site.weight;
      }
      row += 1 + dimension_;
      for (const weald::FieldChoice& field : fields_) {
        if (reader_.subcells(field) > 1) {
          row = add_subcells(field, sites, row);
          continue;
        }
        const double* nodal = reader_.values(field);
        for (int c = 0; c < field.components(); ++c, nodal += weights.size()) {
          *row++ += std::inner_product(weights.begin(), weights.end(), nodal, 0.0);
        }
      }
    };
    for_cuts(exact_rule_size(), all_points(), nudges_, add);
  }

  /// Returns the end of the field's sums.
  double* add_subcells(const weald::FieldChoice& field, const Sites& sites, double* sums) {
    for (const Section::Site& site : sites) {
      const double* samples = reader_.subcell_values(field, weald::grid_at(site.place));
      for (int c = 0; c < field.components(); ++c) sums[c] += site.weight * samples[c];
    }
    return sums + field.components();
  }

  /// Calls `visit(element, point, sites)` for each element that the section of a point cuts.
  template <class Visit>
  void for_cuts(int rule_size, std::vector<std::size_t> wanted, const std::vector<Point>& nudges,
                const Visit& visit) {
    std::vector<Point> nudged = points_;
    for (const std::size_t p : wanted) {
      for (const int i : fixed_) nudged[p][i] += nudges[p][i];
    }
    const int axis = fixed_.front();
    const auto is_below = [&](std::size_t p, double bound) { return nudged[p][axis] < bound; };
    std::sort(wanted.begin(), wanted.end(),
              [&](std::size_t p, std::size_t q) { return is_below(p, nudged[q][axis]); });
    Section section(map_, fixed_, rule_size);
    Sites sites;
    for (int element = 0; element < context_.mesh().element_count(); ++element) {
      if (wall_ && !wall_->touches(element)) continue;
      map_.move_to(element);
      const Box bounds = map_.bounds();
      for (auto p = std::lower_bound(wanted.begin(), wanted.end(), bounds.low[axis], is_below);
           p != wanted.end() && is_below(*p, bounds.high[axis]); ++p) {
        if (bounds.squared_distance(nudged[*p], fixed_) > 0) continue;
        sites.clear();
        for (Section::Site site : section.through(points_[*p], nudges[*p])) {
          if (!wall_ || wall_->holds(element, site.place)) sites.push_back(site);
        }
        if (!sites.empty()) visit(element, *p, sites);
      }
    }
  }

  [[noreturn]] void refuse_outside(std::size_t p) const {
    const std::string point = point_list::text_of(points_[p], dimension_);
    if (wall_) {
      options_["boundary"].fail("the mesh ends in too sharp a corner at ", point,
                                ". Give \"points\" that avoid it.");
    }
    point_list::source_of(options_["points"], p)
        .fail(
            "the point ", point, " is outside the mesh",
            static_cast<int>(fixed_.size()) < dimension_ ? ", as is all that it averages over" : "",
            ". Move it inside.");
  }

  weald::Context context_;
  weald::Options options_;
  int dimension_;
  std::vector<weald::FieldChoice> fields_;
  std::vector<std::string> keys_;
  Axes fixed_;  // those that are not averaged
  std::optional<Wall> wall_;
  std::vector<Point> given_;
  ElementMap map_;
  weald::FieldReader reader_;

  // Set by place_points().
  bool is_placed_ = false;
  std::vector<Point> points_, nudges_;
};

}  // namespace
}  // namespace profile

WEALD_PLUGIN(profile::Profile, "profile")

// The values of fields at fixed points.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "../point_list/columns.hpp"
#include "../point_list/point_list.hpp"

namespace {

class Probes final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Evaluates fields at fixed points, by the elements' own polynomials, or where a limiter "
        "has acted by their sub-cells. Each sample has one "
        "row a point: its number from 0, its coordinates, and each component.");
    weald::declare_fields(schema, "The fields to evaluate.");
    schema.either(
        "points",
        "Where to evaluate: a list of points, {from, to, count} or {path}. All must lie in the "
        "mesh. One that elements share takes the value of the first in forest order, and on a "
        "boundary that of the first with a face there.",
        point_list::describe_points);
  }

  Probes(const weald::Options& options, const weald::Context& context)
      : context_(context),
        dimension_(context.mesh().dimension()),
        name_(options.text("name")),
        fields_(weald::selected_fields(options, context)),
        source_(options["points"]),
        points_(point_list::read_points(source_, context)),
        keys_(point_list::columns(options, dimension_, fields_)),
        reader_(context) {}

  void rebuild() override {
    const std::vector<double> nodes = weald::gauss_lobatto(context_.mesh().degree() + 1).points;
    const std::vector<weald::Location> locations = context_.mesh().locate(points_);
    probes_.clear();
    for (std::size_t point = 0; point < points_.size(); ++point) {
      const weald::Location& location = locations[point];
      if (location.is_outside()) refuse_outside(point);
      if (!location.is_here()) continue;
      Probe& probe = probes_.emplace_back(Probe{point, location.element, location.place, {}});
      for (int d = 0; d < dimension_; ++d) {
        probe.weights[d] = weald::interpolation(nodes, {location.place[d]});
      }
    }
    std::sort(probes_.begin(), probes_.end(),
              [](const Probe& a, const Probe& b) { return a.element < b.element; });
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {
    // One rank fills each row, so the sum over the ranks is the whole table.
    std::vector<double> table(points_.size() * keys_.size());
    context_.world().together([&] {
      int element = -1;
      for (const Probe& probe : probes_) {
        if (probe.element != element) reader_.move_to(probe.element);
        element = probe.element;
        fill_row(probe, &table[probe.point * keys_.size()]);
      }
    });
    context_.world().sum_each(table);
    context_.record(name_, keys_, table, 1 + dimension_);
  }

private:
  /// A point that lies on this rank.
  struct Probe {
    std::size_t point;
    int element;
    weald::Point place;
    std::array<weald::Matrix, 3> weights;  // of the nodes along each direction
  };

  void fill_row(const Probe& probe, double* row) {
    *row++ = static_cast<double>(probe.point);
    row = std::copy_n(points_[probe.point].begin(), dimension_, row);
    const std::size_t nodes = context_.mesh().nodes_per_element();
    const auto& [x, y, z] = probe.weights;
    for (const weald::FieldChoice& field : fields_) {
      if (reader_.subcells(field) > 1) {
        row = std::copy_n(reader_.subcell_values(field, weald::grid_at(probe.place)),
                          field.components(), row);
        continue;
      }
      for (int c = 0; c < field.components(); ++c) {
        product_.apply(dimension_, {&x, &y, &z}, 0, reader_.values(field) + c * nodes, row++);
      }
    }
  }

  [[noreturn]] void refuse_outside(std::size_t point) const {
    point_list::source_of(source_, point)
        .fail("the point ", point_list::text_of(points_[point], dimension_),
              " is outside the mesh. Move it inside.");
  }

  weald::Context context_;
  int dimension_;
  std::string name_;
  std::vector<weald::FieldChoice> fields_;
  weald::Options source_;
  std::vector<weald::Point> points_;
  std::vector<std::string> keys_;
  std::vector<Probe> probes_;  // sorted by element
  weald::FieldReader reader_;
  weald::TensorProduct product_;
};

}  // namespace

WEALD_PLUGIN(Probes, "probes")

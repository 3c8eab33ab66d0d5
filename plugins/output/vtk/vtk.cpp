// Fields for ParaView: each element, or each face of a boundary, becomes one Lagrange cell that
// holds the same polynomial.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <weald/delivery.hpp>
#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "cells.hpp"
#include "paraview/collection.hpp"
#include "paraview/lagrange_arrays.hpp"
#include "paraview/xml.hpp"

namespace {

using paraview::Array;
using paraview::Section;

class Vtk final : public weald::BackgroundOutput {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Writes fields/NAME.pvd for ParaView, and one fields/NAME-STEP.vtu for each sample. Each "
        "element is a Lagrange cell of its own degree, with its `level` and `rank`.");
    weald::declare_fields(schema, "The fields to write.");
    schema
        .text("boundary",
              "Writes the faces of these boundaries instead of the elements, with their outward "
              "`normal` and the number of their `boundary` in this list, from 0.")
        .one_or_list()
        .optional();
  }

  Vtk(const weald::Options& options, const weald::Context& context)
      : context_(context),
        mesh_(context.mesh()),
        name_(options.text("name")),
        cells_(options, context),
        points_(weald::power(mesh_.degree() + 1, cells_.dimension())),
        reader_(context),
        delivery_(context.world()),
        coordinates_(static_cast<std::size_t>(mesh_.nodes_per_element()) * mesh_.dimension()) {
    add_points();
    add_cells();
    add_cell_data();
    for (const weald::FieldChoice& field : weald::selected_fields(options, context)) {
      add_field(field);
    }
    if (options.has("boundary")) add_boundary_data();
  }

  void rebuild() override { cells_.rebuild(); }

  void sample(std::int64_t step, double time) override {
    const weald::World world = context_.world();
    const paraview::Collection frames = collection();
    const paraview::GridFile grid(arrays_, cells_.global_count(), points_, time);
    const std::string line = weald::concat("    <DataSet", paraview::attribute("timestep", time),
                                           paraview::attribute("file", frames.name_of(step)), "/>");
    const weald::Delivery::Ending ending{[=] { frames.publish(step, line); },
                                         [=] { weald::remove_path(frames.draft()); }};
    delivery_.send(ending, [&] {
      world.on_root([&] { frames.begin(); });
      // A frame is several times the size of its fields, so only the system may hold it.
      world.together([&] {
        const weald::File file = weald::File::open_to_write(frames.draft());
        if (world.is_root()) grid.write_frame(file);
        grid.write_cells(file, cells_.first(), cells_.count());
      });
      delivery_.sync(frames.draft());
    });
  }

  bool finish(bool waits) override { return delivery_.finish(waits); }

  void rewind(std::int64_t step) override {
    context_.world().on_root([&] { collection().rewind(step); });
  }

private:
  paraview::Collection collection() const {
    return {
        context_.folder() / "fields",
        name_,
        {".vtu", ".pvd",
         "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n",
         "  </Collection>\n</VTKFile>\n"}};
  }

  void add_points() {
    const auto resample = [this](int cell, double* values) {
      mesh_.coordinates(cells_.element(cell), coordinates_.data());
      for (int i = 0; i < mesh_.dimension(); ++i) {
        cells_.sampler(cell).interpolate(&coordinates_[i * mesh_.nodes_per_element()],
                                         values + i * points_);
      }
    };
    arrays_.push_back(
        paraview::point_array(Section::points, "Points", points_, mesh_.dimension(), resample));
  }

  void add_cells() {
    const std::vector<Array> arrays = paraview::cell_arrays(
        {cells_.dimension(), mesh_.degree()}, [this] { return cells_.first(); },
        [this](int cell, int point) { return cells_.oriented(cell, point); });
    arrays_.insert(arrays_.end(), arrays.begin(), arrays.end());
  }

  void add_cell_data() {
    const auto level = [this](int cell, std::int32_t* value) {
      *value = mesh_.level(cells_.element(cell));
    };
    const auto rank = [this](int /*cell*/, std::int32_t* value) {
      *value = context_.world().rank();
    };
    arrays_.push_back(Array::of<std::int32_t>(Section::cell_data, "level", 1, 1, level));
    arrays_.push_back(Array::of<std::int32_t>(Section::cell_data, "rank", 1, 1, rank));
  }

  void add_boundary_data() {
    const auto number = [this](int cell, std::int32_t* value) { *value = cells_.boundary(cell); };
    const auto normal = [this](int cell, double* tuples) { cells_.normals(cell, tuples); };
    arrays_.push_back(Array::of<std::int32_t>(Section::cell_data, "boundary", 1, 1, number));
    const auto is_taken = [](const Array& array) { return array.name == "normal"; };
    if (std::any_of(arrays_.begin(), arrays_.end(), is_taken)) return;
    arrays_.push_back(Array::of<double>(Section::point_data, "normal", points_, 3, normal));
  }

  void add_field(const weald::FieldChoice& field) {
    const auto resample = [this, field](int cell, double* values) {
      reader_.move_to(cells_.element(cell));
      reader_.sample(field, cells_.sampler(cell), values);
    };
    arrays_.push_back(paraview::point_array(Section::point_data, field.name(), points_,
                                            field.components(), resample));
    arrays_.back().component_names = weald::tensor_suffixes(field);
  }

  weald::Context context_;
  weald::Mesh mesh_;
  std::string name_;
  vtk::Cells cells_;
  int points_;  // of one cell
  std::vector<Array> arrays_;
  weald::FieldReader reader_;
  weald::Delivery delivery_;
  std::vector<double> coordinates_;
};

}  // namespace

WEALD_PLUGIN(Vtk, "vtk")

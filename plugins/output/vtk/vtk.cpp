// Fields for ParaView: each element, or each face of a boundary, becomes one Lagrange cell that
// holds the same polynomial.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include <weald/file.hpp>
#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "cells.hpp"
#include "collection.hpp"
#include "grid_file.hpp"
#include "lagrange_cell.hpp"

namespace {

using vtk::Array;
using vtk::Section;

class Vtk final : public weald::Output {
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
        cell_(cells_.dimension(), mesh_.degree()),
        reader_(context),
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
    const vtk::Collection frames = collection();
    const vtk::GridFile grid(arrays_, cells_.global_count(), points_, time);
    world.on_root([&] { frames.begin(); });
    try {
      world.together([&] {
        const weald::File file = weald::File::open_to_write(frames.draft());
        if (world.is_root()) grid.write_frame(file);
        grid.write_cells(file, cells_.first(), cells_.count());
        file.sync();
      });
      world.on_root([&] { frames.publish(step, time); });
    } catch (const weald::Error&) {
      // The disk may be full, and the run has yet to write why it ended.
      std::error_code ignored;
      if (world.is_root()) std::filesystem::remove(frames.draft(), ignored);
      throw;
    }
  }

  void rewind(std::int64_t step) override {
    context_.world().on_root([&] { collection().rewind(step); });
  }

private:
  vtk::Collection collection() const { return {context_.folder() / "fields", name_}; }

  /// Cells share no points, so that hanging faces and fields that jump need no special care.
  void add_points() {
    const auto fill = [this](int cell, double* tuples) {
      mesh_.coordinates(cells_.element(cell), coordinates_.data());
      resampled_.resize(static_cast<std::size_t>(mesh_.dimension()) * points_);
      for (int i = 0; i < mesh_.dimension(); ++i) {
        cells_.sampler(cell).interpolate(&coordinates_[i * mesh_.nodes_per_element()],
                                         &resampled_[i * points_]);
      }
      interleave(mesh_.dimension(), 3, tuples);
    };
    arrays_.push_back(Array::of<double>(Section::points, "Points", points_, 3, fill));
  }

  void add_cells() {
    const auto first_point = [this](int cell) { return (cells_.first() + cell) * points_; };
    const auto connect = [this, first_point](int cell, std::int64_t* ids) {
      const std::int64_t first = first_point(cell);
      for (const int point : cell_.points) *ids++ = first + cells_.oriented(cell, point);
    };
    const auto end = [first_point](int cell, std::int64_t* offset) {
      *offset = first_point(cell + 1);
    };
    const auto type = [this](int /*cell*/, std::uint8_t* code) { *code = cell_.type; };
    arrays_.push_back(Array::of<std::int64_t>(Section::cells, "connectivity", points_, 1, connect));
    arrays_.push_back(Array::of<std::int64_t>(Section::cells, "offsets", 1, 1, end));
    arrays_.push_back(Array::of<std::uint8_t>(Section::cells, "types", 1, 1, type));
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
    // ParaView takes only three components for a vector.
    const int width = field.components() == 2 ? 3 : field.components();
    const auto fill = [this, field, width](int cell, double* tuples) {
      reader_.move_to(cells_.element(cell));
      resampled_.resize(static_cast<std::size_t>(field.components()) * points_);
      reader_.sample(field, cells_.sampler(cell), resampled_.data());
      interleave(field.components(), width, tuples);
    };
    arrays_.push_back(Array::of<double>(Section::point_data, field.name(), points_, width, fill));
    arrays_.back().component_names = weald::tensor_suffixes(field);
  }

  /// From resampled_, [component][point], to [point][width], padded with zeros.
  void interleave(int components, int width, double* tuples) const {
    for (int point = 0; point < points_; ++point) {
      for (int c = 0; c < width; ++c)
        *tuples++ = c < components ? resampled_[c * points_ + point] : 0;
    }
  }

  weald::Context context_;
  weald::Mesh mesh_;
  std::string name_;
  vtk::Cells cells_;
  int points_;  // of one cell
  vtk::LagrangeCell cell_;
  std::vector<Array> arrays_;
  weald::FieldReader reader_;
  std::vector<double> coordinates_;
  std::vector<double> resampled_;
};

}  // namespace

WEALD_PLUGIN(Vtk, "vtk")

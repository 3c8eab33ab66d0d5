// Pictures for the dashboard: one field in one plane, with the outlines of the elements there.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <weald/file.hpp>
#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "album.hpp"
#include "slicing/frame_file.hpp"
#include "slicing/outline.hpp"
#include "slicing/plane.hpp"
#include "slicing/raster.hpp"

namespace {

constexpr int default_pixels = 512;
constexpr int most_pixels = 4096;

void describe_normal(weald::Schema& forms) {
  forms.choice("axis", "An axis.", {"x", "y", "z"});
  forms.number("vector", "Any direction.").list(3, 3);
}

weald::Point read_normal(const weald::Options& normal, int dimension) {
  weald::Point direction{};
  if (normal.alternative() == "axis") {
    direction[normal.text()[0] - 'x'] = 1;
  } else {
    direction = normal.point();
  }
  if (direction == weald::Point{}) normal.fail("this has no direction. Give x, y, z or a vector.");
  if (dimension == 2 && (direction[0] != 0 || direction[1] != 0)) {
    normal.fail("a 2D mesh is shown whole, in the plane normal to z. Leave \"normal\" out.");
  }
  return direction;
}

class Slice final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Writes pictures of a field in a plane, with the outlines of the elements, which the "
        "dashboard shows as the run goes.");
    weald::declare_field(schema, "The field to show; a vector shows its magnitude.");
    schema
        .either("normal", "The plane's normal: x, y, z or a vector. A 2D mesh is shown whole.",
                describe_normal)
        .otherwise("z");
    schema
        .number("offset",
                "The plane's distance from the origin along the normal. By default, it goes "
                "through the middle of the mesh. It has no effect in 2D.")
        .optional();
    schema.integer("pixels", "The number of pixels along the picture's longer side.")
        .at_least(2)
        .at_most(most_pixels)
        .otherwise(default_pixels);
  }

  Slice(const weald::Options& options, const weald::Context& context)
      : context_(context),
        mesh_(context.mesh()),
        options_(options),
        field_(weald::selected_field(options, context)),
        reader_(context),
        plane_(read_normal(options["normal"], mesh_.dimension())) {}

  void rebuild() override {
    if (mesh_.dimension() == 3) place_plane();
    outlines_ = slicing::trace_outlines(elements(), plane_);
    picture_ = {bounds_of_the_cut(), static_cast<int>(options_.integer("pixels"))};
    raster_.reset();
  }

  void sample(std::int64_t step, double time) override {
    std::vector<slicing::Stretch> stretches;
    std::vector<double> values;
    context_.world().together([&] {
      // Not in rebuild(), since the mesh may change many times between two pictures.
      if (!raster_) raster_.emplace(elements(), plane_, picture_, outlines_);
      stretches = raster_->stretches();
      values = evaluate();
    });
    const slicing::Caption caption{field_.name(), field_.components() > 1, step, time};
    const weald::World world = context_.world();
    const auto gather = [&](const slicing::Share& mine) {
      return world.gather_all(std::vector{mine});
    };
    store(step, {world.rank(), gather, caption, plane_, picture_, outlines_, stretches, values});
  }

  void rewind(std::int64_t step) override {
    context_.world().on_root([&] { album().rewind(step); });
  }

private:
  slice::Album album() const { return {context_.folder() / "fields", options_.text("name")}; }

  void place_plane() {
    plane_.offset = 0;
    const auto [my_low, my_high] = slicing::height_range(elements(), plane_);
    const double low = context_.world().min(my_low);
    const double high = context_.world().max(my_high);
    const double offset = options_.has("offset") ? options_.number("offset") : (low + high) / 2;
    if (!plane_.place(offset, low, high)) {
      options_["offset"].fail("this plane misses the mesh. Give an offset from ", low, " to ", high,
                              ".");
    }
  }

  slicing::Elements elements() const {
    return {mesh_.dimension(), mesh_.degree(), mesh_.element_count(),
            [mesh = mesh_](int element, double* nodes) {
              mesh.coordinates(element, nodes);
              return mesh.is_affine(element);
            }};
  }

  std::vector<double> evaluate() {
    const std::size_t nodes = mesh_.nodes_per_element();
    weald::Interpolant interpolant(mesh_.dimension(), mesh_.degree());
    int current = -1;
    bool has_subcells = false;
    return raster_->evaluate(field_.components(),
                             [&](int element, const weald::Point& place, double* values) {
                               if (std::exchange(current, element) != element) {
                                 reader_.move_to(element);
                                 has_subcells = reader_.subcells(field_) > 1;
                               }
                               if (has_subcells) {
                                 std::copy_n(reader_.subcell_values(field_, weald::grid_at(place)),
                                             field_.components(), values);
                                 return;
                               }
                               interpolant.move_to(place);
                               for (int c = 0; c < field_.components(); ++c) {
                                 values[c] = interpolant.value(reader_.values(field_) + c * nodes);
                               }
                             });
  }

  slicing::Rectangle bounds_of_the_cut() const {
    slicing::Rectangle bounds = slicing::bounds_of(outlines_);
    for (double& low : bounds.low) low = context_.world().min(low);
    for (double& high : bounds.high) high = context_.world().max(high);
    if (!(bounds.side(0) > 0 && bounds.side(1) > 0)) {
      options_.fail("this plane cuts no element. Give another \"offset\".");
    }
    return bounds;
  }

  void store(std::int64_t step, const slicing::FrameFile& frame) const {
    const weald::World world = context_.world();
    const slice::Album frames = album();
    world.on_root([&] { frames.begin(step); });
    try {
      world.together([&] {
        if (outlines_.empty() && !world.is_root()) return;
        const weald::File file = weald::File::open_to_write(frames.draft());
        frame.write(file);
        file.sync();
      });
      world.on_root([&] { frames.publish(step, frame.entry()); });
    } catch (const weald::Error&) {
      // The disk may be full, and the run has yet to write why it ended.
      std::error_code ignored;
      if (world.is_root()) std::filesystem::remove(frames.draft(), ignored);
      throw;
    }
  }

  weald::Context context_;
  weald::Mesh mesh_;
  weald::Options options_;
  weald::FieldChoice field_;
  weald::FieldReader reader_;
  slicing::Plane plane_;
  slicing::Picture picture_;
  std::vector<slicing::Outline> outlines_;
  std::optional<slicing::Raster> raster_;
};

}  // namespace

WEALD_PLUGIN(Slice, "slice")

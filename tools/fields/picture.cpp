#include <algorithm>
#include <utility>

#include "commands.hpp"
#include "slicing/frame_file.hpp"

namespace fields {
namespace {

/// The least and the greatest height of a box above a plane.
std::pair<double, double> heights_of(const stored::Box& box, const slicing::Plane& plane) {
  weald::Point lowest = box.low;
  weald::Point highest = box.high;
  for (int i = 0; i < 3; ++i) {
    if (plane.normal[i] < 0) std::swap(lowest[i], highest[i]);
  }
  return {plane.height(lowest), plane.height(highest)};
}

template <class... Parts>
[[noreturn]] void refuse_view(const Parts&... reason) {
  throw weald::Error(weald::Fault::bad_input, reason...);
}

slicing::Plane plane_of(const stored::FieldFile& file, const View& view) {
  if (file.header().dimension == 2) return slicing::Plane({0, 0, 1});
  if (!(weald::dot(view.normal, view.normal) > 0)) refuse_view("The normal has no direction.");
  slicing::Plane plane(view.normal);
  double low = stored::Box::far;
  double high = -low;
  for (const stored::Block& block : file.blocks()) {
    low = std::min(low, heights_of(block.box, plane).first);
    high = std::max(high, heights_of(block.box, plane).second);
  }
  if (!plane.place(view.offset.value_or((low + high) / 2), low, high)) {
    refuse_view("This plane misses the mesh. Give an offset from ", low, " to ", high, ".");
  }
  return plane;
}

}  // namespace

void write_picture(stored::FieldFile& file, const View& view, const std::filesystem::path& path) {
  const stored::Header& header = file.header();
  const std::vector<stored::Component> components = file.components_of(view.field);
  const std::vector<stored::Component> directions = components_of(file, header.arrays[0].name);
  const slicing::Plane plane = plane_of(file, view);
  const Selection cut(file, [&](const stored::Box& box) {
    const auto [low, high] = heights_of(box, plane);
    return low <= 0 && high >= 0;
  });
  weald::InverseMap map(header.dimension, header.degree);
  const auto coordinates = [&](int element, double* nodes) {
    cut.read(element, directions, nodes);
    std::copy_n(nodes, header.dimension * header.nodes(), map.node_coordinates());
    map.update();
    return map.is_affine();
  };
  const slicing::Elements elements{header.dimension, header.degree, cut.count(), coordinates};
  const std::vector<slicing::Outline> outlines = slicing::trace_outlines(elements, plane);
  const slicing::Rectangle bounds = slicing::bounds_of(outlines);
  if (!(bounds.side(0) > 0 && bounds.side(1) > 0)) {
    refuse_view("This plane cuts no element. Give another offset.");
  }
  const slicing::Picture picture(bounds, view.pixels);
  const slicing::Raster raster(elements, plane, picture, outlines);

  weald::Interpolant interpolant(header.dimension, header.degree);
  std::vector<double> nodal(components.size() * header.nodes());
  int current = -1;
  const auto read = [&](int element, const weald::Point& place, double* values) {
    if (std::exchange(current, element) != element) cut.read(element, components, nodal.data());
    interpolant.move_to(place);
    for (std::size_t c = 0; c < components.size(); ++c) {
      values[c] = interpolant.value(&nodal[c * header.nodes()]);
    }
  };
  const slicing::FrameFile frame(
      0, [](const slicing::Share& all) { return std::vector{all}; },
      {view.field, components.size() > 1, header.step, header.time}, plane, picture, outlines,
      raster.stretches(), raster.evaluate(static_cast<int>(components.size()), read));
  frame.write(weald::File::create(path));
}

}  // namespace fields

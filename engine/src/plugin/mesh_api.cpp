#include <algorithm>
#include <bit>

#include "mesh/locate.hpp"
#include "plugin/tables.hpp"

namespace weald::engine {
namespace {

/// Before there are elements, the calls that cannot fail describe an empty mesh.
template <class Ask>
auto ask_mesh(weald_run* run, Ask ask) {
  const Space::Pointer& space = behind(run).state.space();
  return space ? ask(space->mesh()) : decltype(ask(space->mesh())){};
}

const std::vector<std::string>& boundary_names(weald_run* run) {
  static const std::vector<std::string> none;
  const std::optional<CoarseMesh>& coarse = behind(run).coarse;
  return coarse ? coarse->boundary_names() : none;
}

void locate_points(const Mesh& mesh, std::size_t count, const double* coordinates,
                   std::int32_t* elements, double* places) {
  std::vector<Point> points(count);
  for (std::size_t p = 0; p < count; ++p) std::copy_n(coordinates + 3 * p, 3, points[p].begin());
  for (const PointLocation& location : locate(mesh, points)) {
    *elements++ = location.element;
    places = std::ranges::copy(location.place, places).out;
  }
}

int hanging_faces(const Mesh& mesh, int element) {
  const Hanging& hanging = mesh.hanging(element);
  int faces = 0;
  for (int d = 0; d < mesh.dimension(); ++d) {
    if (hanging.face[d] != 0) faces |= 1 << (2 * d + (hanging.upper[d] != 0 ? 1 : 0));
  }
  return faces;
}

}  // namespace

const weald_mesh_api& mesh_api() {
  static const weald_mesh_api table{
      .size = sizeof table,
      .dimension =
          [](weald_run* run) {
            const std::optional<CoarseMesh>& coarse = behind(run).coarse;
            return coarse ? coarse->dimension() : 0;
          },
      .degree = [](weald_run* run) { return behind(run).degree; },
      .boundary_count = [](weald_run* run) { return static_cast<int>(boundary_names(run).size()); },
      .boundary_name = [](weald_run* run,
                          int boundary) { return boundary_names(run)[boundary].c_str(); },
      .element_count =
          [](weald_run* run) {
            return ask_mesh(run, [](const Mesh& mesh) { return mesh.element_count(); });
          },
      .first_element =
          [](weald_run* run) {
            return ask_mesh(run, [](const Mesh& mesh) { return mesh.first_element(); });
          },
      .global_element_count =
          [](weald_run* run) {
            return ask_mesh(run, [](const Mesh& mesh) { return mesh.forest().global_count(); });
          },
      .level =
          [](weald_run* run, int element) {
            return ask_mesh(run, [&](const Mesh& mesh) { return mesh.leaf(element).level; });
          },
      .is_affine =
          [](weald_run* run, int element) {
            return ask_mesh(run, [&](const Mesh& mesh) { return mesh.is_affine(element) ? 1 : 0; });
          },
      .coordinates =
          [](weald_run* run, int element, double* coordinates) {
            return guarded([&] { behind(run).mesh().coordinates(element, coordinates); });
          },
      .boundary_faces =
          [](weald_run* run, std::size_t* count) {
            const auto faces =
                ask_mesh(run, [](const Mesh& mesh) { return mesh.boundary_faces(); });
            *count = faces.size();
            return faces.data();
          },
      .locate =
          [](weald_run* run, std::size_t count, const double* points, std::int32_t* elements,
             double* places) {
            return guarded(
                [&] { locate_points(behind(run).mesh(), count, points, elements, places); });
          },
      .hanging_faces =
          [](weald_run* run, int element) {
            return ask_mesh(run, [&](const Mesh& mesh) { return hanging_faces(mesh, element); });
          },
      .leaf =
          [](weald_run* run, int element, weald_leaf* leaf) {
            *leaf = std::bit_cast<weald_leaf>(
                ask_mesh(run, [&](const Mesh& mesh) { return mesh.leaf(element); }));
          }};
  return table;
}

}  // namespace weald::engine

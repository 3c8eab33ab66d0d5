#include "listing.hpp"

#include <algorithm>

namespace mesh_file {

FaceKey key_of(const Node* corners, int count) {
  FaceKey key{-1, -1, -1, -1};
  std::copy_n(corners, count, key.begin());
  std::sort(key.begin(), key.end());
  return key;
}

void Listing::add_node(std::int64_t number, const Point& point, std::size_t offset) {
  const auto [entry, is_new] = nodes_.try_emplace(number, static_cast<Node>(points.size()));
  if (is_new) {
    points.push_back(point);
  } else if (points[entry->second] != point) {
    file.fail_at(offset, "node ", number, " is listed twice, at different places. Renumber it.");
  }
}

std::optional<Node> Listing::find_node(std::int64_t number) const {
  const auto entry = nodes_.find(number);
  return entry != nodes_.end() ? std::optional(entry->second) : std::nullopt;
}

void Listing::add_member(const Element& element, std::int64_t number) {
  const std::optional<Node> node = find_node(number);
  if (!node) fail(element, " uses node ", number, ", which the file does not list.");
  members.push_back(*node);
}

void Listing::refuse_shape(const Element& element, const std::string& shape) const {
  fail(element, " is ", shape,
       ", but weald needs quadrilaterals or hexahedra alone. In Gmsh, a 2D mesh gets them from "
       "\"Mesh.RecombineAll = 1;\" with \"Mesh.SubdivisionAlgorithm = 1;\". For a 3D mesh, extrude "
       "a recombined surface with \"Layers{N}; Recombine;\", or split tetrahedra into hexahedra "
       "with \"Mesh.SubdivisionAlgorithm = 2;\".");
}

int Listing::dimension() const {
  if (triangle) refuse_shape(*triangle, "a triangle");
  if (!elements[3].empty()) return 3;
  if (!elements[2].empty()) return 2;
  file.fail(
      "it has no quadrilaterals or hexahedra. It may be truncated. In Gmsh, mesh with -2 or -3, "
      "and if there are physical groups, put the domain in one too: only they are saved.");
}

}  // namespace mesh_file

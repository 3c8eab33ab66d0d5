#include "extrusion.hpp"

#include <algorithm>

#include "../shared/equal_parts.hpp"
#include "../shared/tree_budget.hpp"

namespace mesh_file {
namespace {

/// Returns the index of a new boundary.
std::int32_t add_end(const char* name, Trees& trees, const weald::Options& options) {
  std::vector<std::string>& names = trees.boundary_names;
  if (std::find(names.begin(), names.end(), name) != names.end()) {
    options.fail("this makes the boundary \"", name,
                 "\", which the file has too. Rename that one.");
  }
  names.emplace_back(name);
  return static_cast<std::int32_t>(names.size()) - 1;
}

}  // namespace

void describe_extrusion(weald::Schema& schema) {
  schema.number("min", "The z of the boundary zmin.");
  schema.number("max", "The z of the boundary zmax: above `min`.");
  schema.integer("layers", "How many equal trees lie along z.").at_least(1).otherwise(1);
  schema.flag("periodic", "Joins the two ends, which are then no boundaries.").otherwise(false);
}

Trees extruded(const Trees& plane, const weald::Options& options) {
  if (plane.dimension != 2) options.fail("the file's mesh is 3D already. Remove this.");
  const auto count = static_cast<std::int32_t>(plane.numbers.size());
  const std::int64_t layers = options.integer("layers");
  const int n = plane.order + 1;
  const std::string objection =
      coarse::objection(options.number("layers") * count, 3, plane.order, coarse::most_made_trees);
  if (!objection.empty()) options["layers"].fail(objection);
  // Of each plane of nodes.
  const std::vector<double> heights =
      coarse::equal_parts(options["min"], options["max"], layers * plane.order, 'z');
  const bool is_periodic = options.flag("periodic");

  Trees trees;
  trees.dimension = 3;
  trees.order = plane.order;
  trees.boundary_names = plane.boundary_names;
  const std::int32_t bottom = is_periodic ? -1 : add_end("zmin", trees, options);
  const std::int32_t top = is_periodic ? -1 : add_end("zmax", trees, options);
  for (std::int32_t layer = 0; layer < layers; ++layer) {
    for (std::size_t tree = 0; tree < plane.numbers.size(); ++tree) {
      trees.numbers.push_back(plane.numbers[tree]);
      for (int corner = 0; corner < 8; ++corner) {
        trees.vertices.push_back(plane.vertices[4 * tree + corner % 4] * (layers + 1) + layer +
                                 corner / 4);
      }
      for (int node = 0; node < n * n * n; ++node) {
        const Point& below = plane.nodes[tree * n * n + node % (n * n)];
        trees.nodes.push_back({below[0], below[1], heights[layer * plane.order + node / (n * n)]});
      }
      for (int face = 0; face < 4; ++face)
        trees.boundaries.push_back(plane.boundaries[4 * tree + face]);
      trees.boundaries.push_back(layer == 0 ? bottom : -1);
      trees.boundaries.push_back(layer == layers - 1 ? top : -1);
    }
    for (weald::PeriodicPair pair : plane.periodic) {
      for (int i = 0; i < 2; ++i) {
        pair.trees[i] += layer * count;
        pair.corners[2 + i] = 2 + pair.corners[i];
      }
      trees.periodic.push_back(pair);
    }
  }
  const auto last_layer = static_cast<std::int32_t>((layers - 1) * count);
  for (std::int32_t tree = 0; is_periodic && tree < count; ++tree) {
    trees.periodic.push_back({{tree, last_layer + tree}, {4, 5}, {0, 1, 2, 3}});
  }
  return trees;
}

}  // namespace mesh_file

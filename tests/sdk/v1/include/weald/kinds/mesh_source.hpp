#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <weald/plugin.hpp>

namespace weald {

using PeriodicPair = weald_periodic_pair;

/// The coarse mesh, whose quadrilaterals or hexahedra are the roots of the forest. Corners and
/// nodes are numbered with the first direction fastest, and trees are right-handed.
struct Trees {
  int dimension = 0;
  std::vector<std::int64_t> vertices;    ///< [tree][corner]; trees that share some are neighbours
  int order = 1;                         ///< a shape has order + 1 equally spaced nodes each way
  std::vector<Point> nodes;              ///< [tree][node]
  std::vector<std::int32_t> boundaries;  ///< [tree][face]: an index into the names, or -1
  std::vector<std::string> boundary_names;
  std::vector<PeriodicPair> periodic;
};

/// A plugin of kind `mesh`. Constructed from (const Options&, const Context&), of which only the
/// world is ready.
class MeshSource : public Plugin {
public:
  /// Collective. Every rank gets the whole coarse mesh.
  virtual Trees build() = 0;

  static constexpr const char* kind = "mesh";

  static weald_mesh_calls calls() {
    return {sizeof(weald_mesh_calls), [](void* self, weald_trees* trees) {
              return detail::with<MeshSource>(self, [&](MeshSource& it) { it.lend(*trees); });
            }};
  }

private:
  void lend(weald_trees& record) {
    trees_ = build();
    names_.clear();
    for (const std::string& name : trees_.boundary_names) names_.push_back(name.c_str());
    const std::size_t count = trees_.vertices.size() >> trees_.dimension;
    if (count == 0 || trees_.nodes.size() != count * power(trees_.order + 1, trees_.dimension) ||
        trees_.boundaries.size() != count * 2 * trees_.dimension) {
      throw std::length_error("its vertices, nodes and boundaries differ in their number of trees");
    }
    record.dimension = trees_.dimension;
    record.count = static_cast<std::int32_t>(count);
    record.vertices = trees_.vertices.data();
    record.order = trees_.order;
    record.nodes = trees_.nodes[0].data();
    record.boundaries = trees_.boundaries.data();
    record.boundary_count = static_cast<std::int32_t>(names_.size());
    record.boundary_names = names_.data();
    record.periodic_count = trees_.periodic.size();
    record.periodic = trees_.periodic.data();
  }

  Trees trees_;
  std::vector<const char*> names_;
};

}  // namespace weald

#include "mesh/forest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mesh/p4est.hpp"
#include "mesh/tiling.hpp"

namespace weald::engine {
namespace {

template <class T>
std::span<T> items_of(const sc_array_t& array) {
  return {reinterpret_cast<T*>(array.array), array.elem_count};
}

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

template <int Dim>
class P4estForest final : public Forest {
  using P = P4est<Dim>;
  using Quadrant = typename P::Quadrant;
  using Handle = Owner<typename P::Forest>;
  using Connectivity = std::shared_ptr<typename P::Connectivity>;

public:
  P4estForest(Connectivity connectivity, Handle forest)
      : connectivity_(std::move(connectivity)), forest_(std::move(forest)) {
    cuts_.assign(forest_->global_first_quadrant,
                 forest_->global_first_quadrant + forest_->mpisize + 1);
    leaves_.reserve(forest_->local_num_quadrants);
    for_quadrants(*forest_, [&](std::int32_t tree, const Quadrant& quadrant) {
      leaves_.push_back(leaf_of(tree, quadrant));
    });
  }

  static Pointer uniform(const World& world, const Topology& topology, int level) {
    const Connectivity connectivity = connect(topology);
    return wrap(connectivity, own(P::create(world.communicator(), connectivity.get(), 0, level, 1,
                                            0, nullptr, nullptr)));
  }

  static Pointer of_leaves(const World& world, const Topology& topology,
                           std::span<const Leaf> leaves) {
    std::vector<std::uint64_t> per_tree(topology.tree_count + 1);
    std::vector<p4est_qcoord_t> packed;
    for (const Leaf& leaf : leaves) {
      ++per_tree[leaf.tree + 1];
      for (int d = 0; d < Dim; ++d) {
        packed.push_back(leaf.index[d] << (P::coordinate_bits - leaf.level));
      }
      packed.push_back(leaf.level);
    }
    world.sum(per_tree);
    std::vector<p4est_gloidx_t> tree_starts(per_tree.size());
    std::partial_sum(per_tree.begin(), per_tree.end(), tree_starts.begin());
    const Cuts cuts = cuts_from_count(world, leaves.size());
    sc_array_t view;
    sc_array_init_data(&view, packed.data(), sizeof(p4est_qcoord_t), packed.size());
    const Connectivity connectivity = connect(topology);
    Handle forest = own(P::inflate(world.communicator(), connectivity.get(), cuts.data(),
                                   tree_starts.data(), &view, nullptr, nullptr));
    P::balance(forest.get(), P::connect_full, nullptr);
    if (forest->global_num_quadrants != cuts.back()) {
      throw Error(Fault::system, "its elements differ from their neighbours by over one level.");
    }
    return wrap(connectivity, std::move(forest));
  }

  Pointer adapted(std::span<const Mark> marks) const override {
    Handle forest = own(P::copy(forest_.get(), 0));
    std::size_t next = 0;
    for_quadrants(*forest, [&](std::int32_t, Quadrant& quadrant) {
      quadrant.p.user_int = static_cast<int>(marks[next++]);
    });
    const auto unmark = [](typename P::Forest*, p4est_topidx_t, Quadrant* quadrant) {
      quadrant->p.user_int = static_cast<int>(Mark::keep);
    };
    const auto merges = [](typename P::Forest*, p4est_topidx_t, Quadrant** family) -> int {
      return std::all_of(family, family + (1 << Dim), [](const Quadrant* quadrant) {
        return quadrant->p.user_int == static_cast<int>(Mark::coarsen);
      });
    };
    const auto splits = [](typename P::Forest*, p4est_topidx_t, Quadrant* quadrant) -> int {
      return quadrant->p.user_int == static_cast<int>(Mark::refine) && quadrant->level < max_level;
    };
    P::coarsen(forest.get(), 0, merges, unmark);
    P::refine(forest.get(), 0, splits, unmark);
    P::balance(forest.get(), P::connect_full, unmark);
    return wrap(connectivity_, std::move(forest));
  }

  Pointer partitioned(const Cuts& cuts) const override {
    Handle forest = own(P::copy(forest_.get(), 0));
    std::vector<p4est_locidx_t> counts(forest->mpisize);
    for (std::size_t r = 0; r < counts.size(); ++r)
      counts[r] = message_count(cuts[r + 1] - cuts[r]);
    if (forest->mpisize > 1) {
      P::partition_for_coarsening(forest.get(), counts.data());
      P::partition_given(forest.get(), counts.data());
    }
    return wrap(connectivity_, std::move(forest));
  }

  NodeNumbering number_nodes(int degree) const override {
    const Owner<typename P::Nodes> nodes(P::create_nodes(forest_.get(), &ghost_layer(), degree),
                                         P::destroy_nodes);
    NodeNumbering numbering;
    numbering.owned = nodes->owned_count;
    numbering.count = nodes->num_local_nodes;
    numbering.element_nodes.assign(nodes->element_nodes,
                                   nodes->element_nodes + leaves_.size() * nodes->vnodes);
    numbering.hanging.resize(leaves_.size());
    for (std::size_t e = 0; e < leaves_.size(); ++e) {
      numbering.hanging[e] = decode(nodes->face_code[e]);
    }
    for (const auto& sharer : items_of<typename P::Sharer>(*nodes->sharers)) {
      if (sharer.rank == forest_->mpirank || sharer.shared_nodes.elem_count == 0) continue;
      const auto shared = items_of<p4est_locidx_t>(sharer.shared_nodes);
      numbering.sharers.push_back({sharer.rank, {shared.begin(), shared.end()}});
      std::ranges::sort(numbering.sharers.back().nodes, {}, [&](std::int32_t node) {
        return node < nodes->owned_count ? nodes->global_offset + node
                                         : nodes->nonlocal_nodes[node - nodes->owned_count];
      });
    }
    return numbering;
  }

  std::vector<Ghost> ghosts() const override {
    const typename P::Ghost& layer = ghost_layer();
    std::vector<Ghost> ghosts;
    int rank = 0;
    for (const Quadrant& quadrant : items_of<Quadrant>(layer.ghosts)) {
      while (layer.proc_offsets[rank + 1] <= std::ssize(ghosts)) ++rank;
      ghosts.push_back({leaf_of(quadrant.p.piggy3.which_tree, quadrant), rank});
    }
    return ghosts;
  }

private:
  static Leaf leaf_of(std::int32_t tree, const Quadrant& quadrant) {
    Leaf leaf{tree, quadrant.level, P::corner(quadrant)};
    for (std::int32_t& index : leaf.index) index >>= P::coordinate_bits - leaf.level;
    return leaf;
  }

  typename P::Ghost& ghost_layer() const {
    if (!ghost_) ghost_.reset(P::create_ghost(forest_.get(), P::connect_full));
    return *ghost_;
  }

  static Handle own(typename P::Forest* forest) { return {forest, P::destroy}; }

  static Connectivity connect(const Topology& topology) {
    return {P::create_connectivity(topology), P::destroy_connectivity};
  }

  static Pointer wrap(const Connectivity& connectivity, Handle forest) {
    return std::make_shared<P4estForest>(connectivity, std::move(forest));
  }

  template <class Visit>
  static void for_quadrants(const typename P::Forest& forest, Visit visit) {
    const auto trees = items_of<typename P::Tree>(*forest.trees);
    for (p4est_topidx_t tree = forest.first_local_tree; tree <= forest.last_local_tree; ++tree) {
      for (Quadrant& quadrant : items_of<Quadrant>(trees[tree].quadrants)) visit(tree, quadrant);
    }
  }

  /// A face code has Dim bits each for the child's place, its hanging faces and its hanging edges.
  static Hanging decode(int code) {
    Hanging hanging;
    for (int d = 0; d < Dim; ++d) {
      hanging.upper[d] = code >> d & 1;
      hanging.face[d] = code >> (Dim + d) & 1;
      hanging.edge[d] = Dim == 3 ? code >> (2 * Dim + d) & 1 : 0;
    }
    return hanging;
  }

  Connectivity connectivity_;
  Handle forest_;
  mutable Owner<typename P::Ghost> ghost_{nullptr, P::destroy_ghost};
};

}  // namespace

Forest::Pointer Forest::uniform(const World& world, const Topology& topology, int level) {
  return topology.dimension == 2 ? P4estForest<2>::uniform(world, topology, level)
                                 : P4estForest<3>::uniform(world, topology, level);
}

Forest::Pointer Forest::of_leaves(const World& world, const Topology& topology,
                                  std::span<const Leaf> leaves) {
  if (!is_tiling(world, topology, leaves)) {
    throw Error(Fault::system, "its elements do not cover the mesh.");
  }
  return topology.dimension == 2 ? P4estForest<2>::of_leaves(world, topology, leaves)
                                 : P4estForest<3>::of_leaves(world, topology, leaves);
}

}  // namespace weald::engine

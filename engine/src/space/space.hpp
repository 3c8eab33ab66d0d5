// The continuous space of one degree on one mesh: its unique nodes, and the ways between them and
// the elements. Never changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "mesh/hanging.hpp"
#include "mesh/mesh.hpp"
#include "space/distribution.hpp"
#include "space/halo.hpp"
#include "space/node_map.hpp"
#include "space/range_schedule.hpp"

namespace weald::engine {

class Space {
public:
  using Pointer = std::shared_ptr<const Space>;

  /// Collective.
  Space(std::shared_ptr<const Mesh> mesh, int degree);

  /// For a state that has no vector, and needs only the mesh.
  static Pointer without_nodes(std::shared_ptr<const Mesh> mesh) {
    return Pointer(new Space(std::move(mesh)));
  }
  bool has_nodes() const { return !node_cuts().empty(); }

  /// Collective. The space of another degree on the same mesh.
  Pointer at_degree(int degree) const { return std::make_shared<Space>(mesh_, degree); }

  const Mesh& mesh() const { return *mesh_; }
  const World& world() const { return mesh_->world(); }
  const Batches& batches() const { return mesh_->batches(); }
  int dimension() const { return mesh_->dimension(); }
  int degree() const { return degree_; }
  int nodes_per_element() const { return map_.positions(); }

  const Distribution& distribution() const { return distribution_; }
  std::size_t owned() const { return distribution_.owned; }
  std::size_t nodes() const { return distribution_.nodes; }
  /// The nodes, padded to whole batches.
  std::size_t stride() const { return distribution_.stride(); }
  /// Which rank owns which global numbers.
  const Cuts& node_cuts() const { return distribution_.cuts; }
  /// Collective. The global number of every node on this rank.
  std::vector<std::int64_t> global_numbers() const;

  const NodeMap& map() const { return map_; }
  const Halo& halo() const { return halo_; }
  const RangeSchedule& schedule() const { return schedule_; }
  const HangingInterpolation& hanging() const { return hanging_; }

  /// On a hanging face or edge, the coarse neighbour's node.
  std::int32_t node(int element, int position) const {
    return map_.node(batches().seat(element), position);
  }

  /// Each node has one source in the whole mesh: the coarsest element that has it, and of those the
  /// first. For each position of a batch, these are the lanes that are a source.
  const Hanging::Mask* sources(int batch) const {
    return &sources_[static_cast<std::size_t>(batch) * nodes_per_element()];
  }
  /// The nodes whose source is on another rank.
  const std::vector<std::int32_t>& foreign_nodes() const { return foreign_nodes_; }

  /// The elements' values of one component, with hanging nodes resolved.
  template <class V>
  void gather(const Group& group, const ScalarOf<V>* column, V* values) const {
    map_.gather(group, column, values);
    hanging_.apply(hanging_in<V>(group), values);
  }

  /// The transpose of gather(), which keeps operators symmetric. It overwrites `values`.
  template <class V>
  void scatter_add(const Group& group, V* values, ScalarOf<V>* column) const {
    hanging_.apply_transposed(hanging_in<V>(group), values);
    map_.scatter_add(group, values, column);
  }

  template <class V>
  Hanging hanging_in(const Group& group) const {
    return batches()[group.batch].hanging.lanes(group.first_lane, lanes_of<V>);
  }

  /// Runs `work(sweep, batch)` on every batch for each of `sweeps`, and sums the shared nodes of
  /// `columns` while the batches that touch none are being worked on. If `work` throws, the
  /// exchange still takes place: one that was left half done would hang or mislead the next.
  template <class T, class Work>
  void overlap(std::span<T* const> columns, int sweeps, Work work) const {
    std::exception_ptr failure;
    const auto attempt = [&](int sweep, int batch) {
      try {
        if (!failure) work(sweep, batch);
      } catch (...) {
        failure = std::current_exception();
      }
    };
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int batch = 0; batch < batches().halo_count(); ++batch) attempt(sweep, batch);
    }
    halo_.start(columns);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (int batch = batches().halo_count(); batch < batches().size(); ++batch) {
        attempt(sweep, batch);
        if (batch % 64 == 63) halo_.progress();
      }
    }
    halo_.finish(columns);
    if (failure) std::rethrow_exception(failure);
  }

private:
  explicit Space(std::shared_ptr<const Mesh> mesh)
      : mesh_(std::move(mesh)), degree_(mesh_->degree()), hanging_(dimension(), degree_) {}

  void mark_sources(std::span<const std::uint8_t> is_claimant,
                    std::span<const std::int32_t> element_nodes);

  std::shared_ptr<const Mesh> mesh_;
  int degree_;
  Distribution distribution_;
  NodeMap map_;
  Halo halo_;
  RangeSchedule schedule_;
  HangingInterpolation hanging_;
  std::vector<Hanging::Mask> sources_;
  std::vector<std::int32_t> foreign_nodes_;
};

}  // namespace weald::engine

// Which node each lane of each batch has at each position of its element, and the loops that
// gather and scatter through that map.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <weald/simd.hpp>

#include "mesh/batches.hpp"
#include "space/shuffles.hpp"

namespace weald::engine {

/// The lanes of a batch that one Pack holds.
struct Group {
  int batch;
  int first_lane;
  int count;  ///< lanes that hold an element of their own
};

/// Calls `work(group)` for each part of a batch that has elements.
template <class V, class Work>
[[gnu::always_inline]] inline void for_groups(const Batches& batches, int batch, Work work) {
  const int count = batches[batch].count;
  for (int first = 0; first < count; first += lanes_of<V>) {
    work(Group{batch, first, std::min(lanes_of<V>, count - first)});
  }
}

/// Nodes are numbered so that at most positions the lanes' nodes follow one another. Such a
/// position costs one index and one vector load. The others keep a row with an index for each lane,
/// and most of those are served by shuffles.
class NodeMap {
public:
  NodeMap() = default;
  NodeMap(const Batches& batches, std::span<const std::int32_t> element_nodes, int positions);

  int positions() const { return positions_; }

  std::int32_t node(Seat seat, int position) const {
    const std::int32_t entry = entries(seat.batch)[position];
    return entry >= 0 ? entry + seat.lane : scattered_[~entry][seat.lane];
  }

  template <class V>
  void gather(const Group& group, const ScalarOf<V>* __restrict vector,
              V* __restrict values) const {
    const int first = group.first_lane;
    for (const Run run : runs(group.batch))
      values[run.position] = load<V>(vector + run.node + first);
    if constexpr (can_shuffle<V>) shuffles<V>().gather(index_of<V>(group), vector, values);
    for_rows<V>(group, [&](std::size_t row) {
      values[scattered_positions_[row]] =
          pick<V>(vector, &scattered_[row][first], std::make_index_sequence<lanes_of<V>>());
    });
  }

  template <class V>
  void scatter_add(const Group& group, const V* __restrict values,
                   ScalarOf<V>* __restrict vector) const {
    const int first = group.first_lane;
    const int count = group.count;
    for (const Run run : runs(group.batch)) {
      ScalarOf<V>* target = vector + run.node + first;
      store(target, load<V>(target) + values[run.position]);
    }
    if constexpr (can_shuffle<V>) shuffles<V>().scatter_add(index_of<V>(group), values, vector);
    for_rows<V>(group, [&](std::size_t row) {
      const std::int32_t* nodes = &scattered_[row][first];
      const auto* lanes = reinterpret_cast<const ScalarOf<V>*>(values + scattered_positions_[row]);
      for (int lane = 0; lane < count; ++lane) vector[nodes[lane]] += lanes[lane];
    });
  }

  /// As gather(), but zero in the lanes whose bit in `masks[position]` is not set.
  template <class V>
  void gather_masked(const Group& group, const Hanging::Mask* masks, const ScalarOf<V>* vector,
                     V* values) const {
    for_masked<V>(
        group, masks, [&](int position, int node) { values[position] = load<V>(vector + node); },
        [&](int position) { values[position] = V{}; },
        [&](int position, int lane, int node) { values[position][lane] = vector[node]; });
  }

  /// As scatter_add(), but only from the lanes whose bit in `masks[position]` is set.
  template <class V>
  void scatter_add_masked(const Group& group, const Hanging::Mask* masks, const V* values,
                          ScalarOf<V>* vector) const {
    for_masked<V>(
        group, masks,
        [&](int position, int node) {
          store(vector + node, load<V>(vector + node) + values[position]);
        },
        [](int) {},
        [&](int position, int lane, int node) { vector[node] += values[position][lane]; });
  }

  /// Calls `visit(first, last)` for ranges that cover the nodes of a batch.
  template <class Visit>
  void for_node_ranges(int batch, Visit visit) const {
    for (const std::int32_t entry : std::span(entries(batch), positions_)) {
      if (entry >= 0) {
        visit(entry, entry + batch_width - 1);
      } else {
        for (const std::int32_t node : scattered_[~entry]) visit(node, node);
      }
    }
  }

private:
  /// A position whose lanes have consecutive nodes.
  struct Run {
    std::int32_t position;
    std::int32_t node;
  };

  struct alignas(64) Row : std::array<std::int32_t, batch_width> {};

  std::span<const Run> runs(std::size_t batch) const {
    return {runs_.data() + (batch * positions_ - first_row_[batch]),
            runs_.data() + ((batch + 1) * positions_ - first_row_[batch + 1])};
  }

  template <class V>
  static std::size_t index_of(const Group& group) {
    return (static_cast<std::size_t>(group.batch) * batch_width + group.first_lane) / lanes_of<V>;
  }

  template <class V>
  const Shuffles& shuffles() const {
    return std::is_same_v<ScalarOf<V>, float> ? single_shuffles_ : double_shuffles_;
  }
  template <class V>
  Shuffles find_shuffles(const Batches& batches) const;

  /// Calls `visit(row)` for those that no shuffle serves.
  template <class V, class Visit>
  [[gnu::always_inline]] void for_rows(const Group& group, Visit visit) const {
    if constexpr (can_shuffle<V>) {
      for (const std::int32_t row : shuffles<V>().rows(index_of<V>(group))) visit(row);
    } else {
      const std::size_t end = first_row_[group.batch + 1];
      for (std::size_t row = first_row_[group.batch]; row < end; ++row) visit(row);
    }
  }

  const std::int32_t* entries(int batch) const {
    return &entries_[static_cast<std::size_t>(batch) * positions_];
  }

  template <class V, std::size_t... lane>
  [[gnu::always_inline]] static V pick(const ScalarOf<V>* vector, const std::int32_t* nodes,
                                       std::index_sequence<lane...> /*lanes*/) {
    return V{vector[nodes[lane]]...};
  }

  /// Calls `whole` where all lanes are chosen and consecutive, else `partial` and then `single`
  /// for each chosen lane.
  template <class V, class Whole, class Partial, class Single>
  void for_masked(const Group& group, const Hanging::Mask* masks, Whole whole, Partial partial,
                  Single single) const {
    constexpr unsigned all = (1U << lanes_of<V>)-1;
    const std::int32_t* entry = entries(group.batch);
    for (int position = 0; position < positions_; ++position) {
      unsigned mask = masks[position] >> group.first_lane & all;
      if (mask == all && entry[position] >= 0) {
        whole(position, entry[position] + group.first_lane);
        continue;
      }
      partial(position);
      for (; mask != 0; mask &= mask - 1) {
        const int lane = __builtin_ctz(mask);
        single(position, lane, node({group.batch, group.first_lane + lane}, position));
      }
    }
  }

  int positions_ = 0;
  /// [batch][position]: lane 0's node if the lanes' are consecutive, else ~(row of scattered_).
  std::vector<std::int32_t> entries_;
  std::vector<Row> scattered_;
  // The same again, sorted by kind so that the loops over a batch have no branch.
  std::vector<Run> runs_;
  std::vector<std::int32_t> scattered_positions_;
  std::vector<std::size_t> first_row_{0};
  Shuffles double_shuffles_, single_shuffles_;
};

}  // namespace weald::engine

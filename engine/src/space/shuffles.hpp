// Gather and scatter where the lanes' nodes lie in a few aligned blocks, as on the faces between
// families of elements. Each block then costs one load and one permutation, in place of an access
// for each lane.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weald/simd.hpp>

#include "mesh/hanging.hpp"

namespace weald::engine {

/// Moves values between one position of a group of elements and one block of nodes.
struct Shuffle {
  std::int32_t block;  ///< its first node
  std::uint16_t position;
  Hanging::Mask targets;  ///< the lanes that receive a value
  /// The lane that each takes it from, in four bits. Even lanes have the lower half of the word.
  std::uint64_t sources;

  void route(int source, int target) {
    targets |= 1U << target;
    sources |= static_cast<std::uint64_t>(source) << (4 * (target / 2) + 32 * (target % 2));
  }

  /// The lanes of `values`, as routed. Those that are no target get any of them.
  template <class V>
  [[gnu::always_inline]] V permuted(V values) const {
    using Lanes = decltype(values < values);
    Lanes shifts{};
    for (int lane = 0; lane < lanes_of<V>; ++lane) {
      shifts[lane] = 4 * (lane / 2) + (sizeof(ScalarOf<V>) == 8 ? 32 * (lane % 2) : 0);
    }
    const auto words = Pack<std::uint64_t, sizeof(V) / 8>{} + sources;
    const Lanes from = std::bit_cast<Lanes>(words) >> shifts;
#ifdef __clang__
    V result{};
    for (int lane = 0; lane < lanes_of<V>; ++lane)
      result[lane] = values[from[lane] & (lanes_of<V> - 1)];
    return result;
#else
    return __builtin_shuffle(values, from);
#endif
  }
};

/// Whether the instruction set permutes such a pack at once, and it has the lanes to repay that.
template <class V>
inline constexpr bool can_shuffle = sizeof(V) == simd_bytes && lanes_of<V> >= 8;

/// The shuffles of every group of `lanes` elements, and the rows of nodes that they leave.
class Shuffles {
public:
  Shuffles() = default;
  explicit Shuffles(int lanes) : lanes_(lanes) {}

  /// Adds a position to the group at hand. The first `count` lanes have elements of their own.
  void add(int position, std::int32_t row, const std::int32_t* nodes, int count);
  void end_group();
  void finish();

  template <class V>
  void gather(std::size_t group, const ScalarOf<V>* __restrict vector, V* __restrict values) const {
    for_each(gathers_, starts_[group].gather, starts_[group + 1].gather, vector, [&](Shuffle it) {
      V& target = values[it.position];
      target = select_lanes(it.targets, it.permuted(load<V>(vector + it.block)), target);
    });
  }

  template <class V>
  void scatter_add(std::size_t group, const V* __restrict values,
                   ScalarOf<V>* __restrict vector) const {
    for_each(scatters_, starts_[group].scatter, starts_[group + 1].scatter, vector,
             [&](Shuffle it) {
               const V old = load<V>(vector + it.block);
               store(vector + it.block,
                     select_lanes(it.targets, old + it.permuted(values[it.position]), old));
             });
  }

  /// Those whose nodes lie in too many blocks.
  std::span<const std::int32_t> rows(std::size_t group) const {
    return {rows_.data() + starts_[group].row, rows_.data() + starts_[group + 1].row};
  }

private:
  struct Start {
    std::size_t gather, scatter, row;
  };

  /// The blocks of other families have seldom stayed in the cache, so this asks for them ahead.
  template <class Visit>
  [[gnu::always_inline]] static void for_each(const std::vector<Shuffle>& shuffles,
                                              std::size_t first, std::size_t last,
                                              const auto* vector, Visit visit) {
    const Shuffle* const end = shuffles.data() + last;
    for (const Shuffle* it = shuffles.data() + first; it != end; ++it) {
      __builtin_prefetch(vector + it[lookahead].block);
      visit(*it);
    }
  }

  static constexpr std::size_t lookahead = 64;

  int lanes_ = 0;
  std::vector<Shuffle> gathers_, scatters_;
  std::vector<std::int32_t> rows_;
  std::vector<Start> starts_{{0, 0, 0}};
};

}  // namespace weald::engine

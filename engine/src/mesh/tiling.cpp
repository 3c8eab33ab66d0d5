#include "mesh/tiling.hpp"

#include <cstdint>
#include <utility>

namespace weald::engine {
namespace {

/// A tree, and how many cells of the finest level come before along its curve.
struct CurvePlace {
  std::int64_t tree = 0;
  std::int64_t cells = 0;

  bool operator==(const CurvePlace&) const = default;
};

struct CurveStretch {
  CurvePlace begin, end;
  bool is_empty = true;
  bool is_unbroken = true;
};

bool is_in_range(const Leaf& leaf, const Topology& topology) {
  if (leaf.tree < 0 || leaf.tree >= topology.tree_count) return false;
  if (leaf.level < 0 || leaf.level > max_level) return false;
  for (int d = 0; d < 3; ++d) {
    const int count = d < topology.dimension ? 1 << leaf.level : 1;
    if (leaf.index[d] < 0 || leaf.index[d] >= count) return false;
  }
  return true;
}

CurveStretch stretch_of(const Leaf& leaf, int dimension) {
  std::int64_t morton = 0;
  for (int bit = leaf.level - 1; bit >= 0; --bit) {
    for (int d = dimension - 1; d >= 0; --d) morton = 2 * morton + (leaf.index[d] >> bit & 1);
  }
  const int shift = dimension * (max_level - leaf.level);
  const bool ends_tree = morton + 1 == std::int64_t{1} << (dimension * leaf.level);
  return {{leaf.tree, morton << shift},
          ends_tree ? CurvePlace{leaf.tree + 1, 0} : CurvePlace{leaf.tree, (morton + 1) << shift},
          false};
}

void extend(CurveStretch& stretch, const CurveStretch& next) {
  stretch.is_unbroken = stretch.is_unbroken && next.is_unbroken;
  if (next.is_empty) return;
  if (std::exchange(stretch.is_empty, false)) stretch.begin = stretch.end = next.begin;
  stretch.is_unbroken = stretch.is_unbroken && stretch.end == next.begin;
  stretch.end = next.end;
}

}  // namespace

bool is_tiling(const World& world, const Topology& topology, std::span<const Leaf> leaves) {
  CurveStretch mine;
  for (const Leaf& leaf : leaves) {
    mine.is_unbroken = mine.is_unbroken && is_in_range(leaf, topology);
    if (mine.is_unbroken) extend(mine, stretch_of(leaf, topology.dimension));
  }
  CurveStretch whole;
  for (const CurveStretch& stretch : world.gather_all(mine)) extend(whole, stretch);
  return whole.is_unbroken && whole.begin == CurvePlace{} &&
         whole.end == CurvePlace{topology.tree_count, 0};
}

}  // namespace weald::engine

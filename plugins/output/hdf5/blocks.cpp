#include "blocks.hpp"

#include <algorithm>
#include <numeric>

namespace hdf5 {
namespace {

/// Of one component. Fewer would give an adaptive code too little to learn from, and more would
/// leave the cache.
constexpr int most_values = 1 << 16;

/// How many of the nodes above an element begin with it. A cut before it parts none of those.
int nodes_begun(const weald::Leaf& leaf) {
  const int bits = leaf.index[0] | leaf.index[1] | leaf.index[2];
  return bits == 0 ? 32 : __builtin_ctz(bits);
}

}  // namespace

Blocks::Blocks(const weald::Context& context) : mesh_(context.mesh()) {
  const int elements = mesh_.element_count();
  const std::size_t nodes = mesh_.nodes_per_element();
  const int most = most_values / mesh_.nodes_per_element();
  leaves_.reserve(elements);
  for (int e = 0; e < elements; ++e) leaves_.push_back(mesh_.leaf(e));
  element_.resize(3 * nodes);
  for (int first = 0, end = 0; first < elements; first = end) {
    end = std::min(first + most, elements);
    for (int cut = end - 1; end < elements && cut >= first + most / 2; --cut) {
      if (nodes_begun(leaves_[cut]) > nodes_begun(leaves_[end])) end = cut;
    }
    stored::Block& block = blocks_.emplace_back();
    block.first = mesh_.first_element() + first;
    block.count = end - first;
    for (int e = first; e < end; ++e) {
      mesh_.coordinates(e, element_.data());
      block.box.include(stored::Box::around(mesh_.dimension(), element_.data(), nodes, nodes));
    }
  }
  const weald::World world = context.world();
  const std::vector<std::int64_t> counts =
      world.gather_all(std::vector{static_cast<std::int64_t>(count())});
  first_ = std::accumulate(counts.begin(), counts.begin() + world.rank(), std::int64_t{0});
  global_count_ = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

weald::Patch Blocks::patch(std::size_t block) const {
  return {mesh_.dimension(), mesh_.degree(), static_cast<std::size_t>(blocks_[block].count),
          &leaves_[blocks_[block].first - mesh_.first_element()]};
}

const double* Blocks::read(const Source& source, std::size_t block) {
  const std::size_t nodes = mesh_.nodes_per_element();
  const std::size_t count = blocks_[block].count;
  const auto first = static_cast<int>(blocks_[block].first - mesh_.first_element());
  const std::size_t width = source.array.width();
  element_.resize(std::max(element_.size(), width * nodes));
  values_.resize(std::max(values_.size(), width * count * nodes));
  for (std::size_t e = 0; e < count; ++e) {
    source.read(first + static_cast<int>(e), element_.data());
    for (std::size_t c = 0; c < width; ++c) {
      std::copy_n(&element_[c * nodes], nodes, &values_[(c * count + e) * nodes]);
    }
  }
  return values_.data();
}

}  // namespace hdf5

// When a loop over the batches first and last touches each range of nodes, so that work on the
// vectors can be done while they are in cache (Kronbichler, Sashko and Munch 2023).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "space/node_map.hpp"

namespace weald::engine {

struct NodeRange {
  std::int32_t first;
  std::int32_t last;  ///< one past the end
};

class RangeSchedule {
public:
  /// Ranges are of whole blocks: long enough to pay for a call, and short against the cache.
  static constexpr std::int32_t block_size = 256;

  RangeSchedule() = default;
  /// The ranges cover [0, stride).
  RangeSchedule(const NodeMap& map, int batch_count, std::span<const std::int32_t> shared_nodes,
                std::size_t stride);

  /// What a batch is the first to touch.
  std::span<const NodeRange> before(int batch) const { return before_.at(batch); }
  /// What it is the last to touch. What waits for the halo is listed after the batch count.
  std::span<const NodeRange> after(int batch) const { return after_.at(batch); }

private:
  struct Lists {
    std::vector<std::size_t> starts;
    std::vector<NodeRange> ranges;

    std::span<const NodeRange> at(int batch) const {
      return {ranges.data() + starts[batch], ranges.data() + starts[batch + 1]};
    }
  };

  static Lists sort_by_batch(const std::vector<int>& batch_of_block, int batch_count,
                             std::size_t stride);

  Lists before_;
  Lists after_;
};

}  // namespace weald::engine

#include "space/range_schedule.hpp"

#include <algorithm>
#include <numeric>

namespace weald::engine {

RangeSchedule::RangeSchedule(const NodeMap& map, int batch_count,
                             std::span<const std::int32_t> shared_nodes, std::size_t stride) {
  const std::size_t block_count = (stride + block_size - 1) / block_size;
  std::vector<int> first_touch(block_count, batch_count);
  std::vector<int> last_touch(block_count, 0);
  for (int batch = 0; batch < batch_count; ++batch) {
    map.for_node_ranges(batch, [&](std::int32_t first, std::int32_t last) {
      for (const std::int32_t block : {first / block_size, last / block_size}) {
        first_touch[block] = std::min(first_touch[block], batch);
        last_touch[block] = batch;
      }
    });
  }
  for (const std::int32_t node : shared_nodes) last_touch[node / block_size] = batch_count;
  before_ = sort_by_batch(first_touch, batch_count, stride);
  after_ = sort_by_batch(last_touch, batch_count, stride);
}

RangeSchedule::Lists RangeSchedule::sort_by_batch(const std::vector<int>& batch_of_block,
                                                  int batch_count, std::size_t stride) {
  std::vector<std::int32_t> blocks(batch_of_block.size());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::ranges::stable_sort(blocks, {}, [&](std::int32_t block) { return batch_of_block[block]; });
  Lists lists;
  auto block = blocks.begin();
  for (int batch = 0; batch <= batch_count; ++batch) {
    lists.starts.push_back(lists.ranges.size());
    for (; block != blocks.end() && batch_of_block[*block] == batch; ++block) {
      const std::int32_t first = *block * block_size;
      const std::int32_t last = std::min(first + block_size, static_cast<std::int32_t>(stride));
      if (lists.ranges.size() > lists.starts.back() && lists.ranges.back().last == first) {
        lists.ranges.back().last = last;
      } else {
        lists.ranges.push_back({first, last});
      }
    }
  }
  lists.starts.push_back(lists.ranges.size());
  return lists;
}

}  // namespace weald::engine

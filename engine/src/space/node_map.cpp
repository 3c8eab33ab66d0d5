#include "space/node_map.hpp"

namespace weald::engine {

template <class V>
Shuffles NodeMap::find_shuffles(const Batches& batches) const {
  if (!can_shuffle<V>) return {};
  Shuffles shuffles(lanes_of<V>);
  for (int batch = 0; batch < batches.size(); ++batch) {
    for (int first = 0; first < batch_width; first += lanes_of<V>) {
      for (std::size_t row = first_row_[batch]; row < first_row_[batch + 1]; ++row) {
        shuffles.add(scattered_positions_[row], static_cast<std::int32_t>(row),
                     &scattered_[row][first], batches[batch].count - first);
      }
      shuffles.end_group();
    }
  }
  shuffles.finish();
  return shuffles;
}

NodeMap::NodeMap(const Batches& batches, std::span<const std::int32_t> element_nodes, int positions)
    : positions_(positions) {
  entries_.reserve(static_cast<std::size_t>(batches.size()) * positions);
  for (int batch = 0; batch < batches.size(); ++batch) {
    for (int position = 0; position < positions; ++position) {
      Row nodes{};
      bool are_consecutive = true;
      for (int lane = 0; lane < batch_width; ++lane) {
        const std::size_t element = batches[batch].elements[lane];
        nodes[lane] = element_nodes[element * positions + position];
        are_consecutive = are_consecutive && nodes[lane] == nodes[0] + lane;
      }
      if (are_consecutive) {
        entries_.push_back(nodes[0]);
        runs_.push_back({position, nodes[0]});
      } else {
        entries_.push_back(~static_cast<std::int32_t>(scattered_.size()));
        scattered_.push_back(nodes);
        scattered_positions_.push_back(position);
      }
    }
    first_row_.push_back(scattered_.size());
  }
  scattered_.shrink_to_fit();
  double_shuffles_ = find_shuffles<Pack<double>>(batches);
  single_shuffles_ = find_shuffles<Pack<float>>(batches);
}

}  // namespace weald::engine

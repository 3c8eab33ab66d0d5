#include "space/shuffles.hpp"

#include <algorithm>
#include <array>

namespace weald::engine {

void Shuffles::add(int position, std::int32_t row, const std::int32_t* nodes, int count) {
  // A shuffle costs as much as two or three single accesses.
  const int most = lanes_ / 2;
  std::array<Shuffle, 8> gathers, scatters;
  int gather_count = 0;
  int scatter_count = 0;
  // Two lanes may add to one node, and then need a shuffle each.
  const auto find = [&](std::array<Shuffle, 8>& shuffles, int& size, std::int32_t block,
                        int target) -> Shuffle* {
    for (Shuffle& shuffle : std::span(shuffles).first(size)) {
      if (shuffle.block == block && (shuffle.targets >> target & 1) == 0) return &shuffle;
    }
    if (size == most) return nullptr;
    return &(shuffles[size++] = {block, static_cast<std::uint16_t>(position), 0, 0});
  };
  for (int lane = 0; lane < lanes_; ++lane) {
    const int place = nodes[lane] & (lanes_ - 1);
    const std::int32_t block = nodes[lane] - place;
    Shuffle* gather = find(gathers, gather_count, block, lane);
    Shuffle* scatter = lane < count ? find(scatters, scatter_count, block, place) : gather;
    if (gather == nullptr || scatter == nullptr) {
      rows_.push_back(row);
      return;
    }
    gather->route(place, lane);
    if (lane < count) scatter->route(lane, place);
  }
  gathers_.insert(gathers_.end(), gathers.begin(), gathers.begin() + gather_count);
  scatters_.insert(scatters_.end(), scatters.begin(), scatters.begin() + scatter_count);
}

void Shuffles::end_group() { starts_.push_back({gathers_.size(), scatters_.size(), rows_.size()}); }

void Shuffles::finish() {
  for (std::vector<Shuffle>* shuffles : {&gathers_, &scatters_}) {
    shuffles->resize(shuffles->size() + lookahead);
    shuffles->shrink_to_fit();
  }
}

}  // namespace weald::engine

// The space-filling curve cut into equal stretches, whatever the ranks: subdomains, or groups.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <weald/context.hpp>

namespace substructures {

/// Elements have their global numbers here.
class Stretches {
public:
  /// Collective. Adaptation may leave fewer elements than `count`: each is then a stretch.
  Stretches(const weald::Context& context, std::int64_t count)
      : elements_(context.mesh().global_element_count()),
        count_(std::min(count, elements_)),
        rank_starts_{0} {
    const std::vector<std::int64_t> mine{context.mesh().element_count()};
    for (const std::int64_t held : context.world().gather_all(mine)) {
      rank_starts_.push_back(rank_starts_.back() + held);
    }
  }

  std::int64_t count() const { return count_; }
  /// Also of the stretch after the last.
  std::int64_t first_element(std::int64_t stretch) const {
    return static_cast<std::int64_t>(static_cast<Wide>(stretch) * elements_ / count_);
  }
  std::int64_t stretch_of(std::int64_t element) const {
    return static_cast<std::int64_t>((static_cast<Wide>(element + 1) * count_ - 1) / elements_);
  }

  /// The rank of a stretch's first element.
  int home(std::int64_t stretch) const {
    const auto next =
        std::upper_bound(rank_starts_.begin(), rank_starts_.end(), first_element(stretch));
    return static_cast<int>(next - rank_starts_.begin()) - 1;
  }
  /// Also of the rank after the last.
  std::int64_t first_element_of_rank(int rank) const { return rank_starts_[rank]; }

private:
  __extension__ using Wide = __int128;

  std::int64_t elements_;
  std::int64_t count_;
  std::vector<std::int64_t> rank_starts_;
};

}  // namespace substructures

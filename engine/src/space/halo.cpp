#include "space/halo.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "parallel/carriers.hpp"

namespace weald::engine {
namespace {

template <class T>
T* room_for(std::vector<std::byte>& buffer, std::size_t count) {
  buffer.resize(std::max(buffer.size(), count * sizeof(T)));
  return reinterpret_cast<T*>(buffer.data());
}

}  // namespace

Halo::Halo(const World& world, std::vector<Sharer> sharers)
    : world_(&world), sharers_(std::move(sharers)) {
  for (const Sharer& sharer : sharers_) {
    shared_nodes_.insert(shared_nodes_.end(), sharer.nodes.begin(), sharer.nodes.end());
  }
  std::ranges::sort(shared_nodes_);
  shared_nodes_.erase(std::unique(shared_nodes_.begin(), shared_nodes_.end()), shared_nodes_.end());
}

Route Halo::route() const {
  Route route;
  for (const Sharer& sharer : sharers_) {
    route.ranks.push_back(sharer.rank);
    route.starts.push_back(route.starts.back() + sharer.nodes.size());
  }
  return route;
}

void Halo::choose_carrier(std::size_t width) const {
  // A trial costs as much as some hundred exchanges, so only a halo that lasts gets one.
  constexpr std::int64_t exchanges_before_trial = 2000;
  const std::vector<Carriage>& methods = world_->carriages();
  if (!carrier_) carrier_ = make_carrier(methods.front(), *world_, route());
  if (methods.size() > 1 && ++exchanges_ == exchanges_before_trial) {
    carrier_ = fastest_carrier(*world_, route(), width);
  }
  while (!carrier_->reserve(width)) carrier_ = make_pairwise(*world_, route());
  ++world_->effort().usage().exchanges[index_of(carrier_->method())];
}

template <class T>
void Halo::start(std::span<T* const> columns) const {
  if (world_->size() == 1) return;
  choose_carrier(columns.size() * sizeof(T));
  T* sent = reinterpret_cast<T*>(carrier_->outbox());
  for (const Sharer& sharer : sharers_) {
    for (const T* column : columns) {
      for (const std::int32_t node : sharer.nodes) *sent++ = column[node];
    }
  }
  carrier_->start();
}

void Halo::progress() const {
  if (!sharers_.empty()) carrier_->progress();
}

template <class T, class Combine>
void Halo::combine_in_rank_order(std::span<T* const> columns, T identity, Combine combine) const {
  T* const own = room_for<T>(own_, shared_nodes_.size() * columns.size());
  T* saved = own;
  for (T* column : columns) {
    for (const std::int32_t node : shared_nodes_) *saved++ = std::exchange(column[node], identity);
  }
  const auto take = [&](const std::vector<std::int32_t>& nodes, const T* values) {
    for (T* column : columns) {
      for (const std::int32_t node : nodes) column[node] = combine(column[node], *values++);
    }
  };
  const auto take_from = [&](std::size_t k) {
    take(sharers_[k].nodes, reinterpret_cast<const T*>(carrier_->arrived(k)));
  };
  std::size_t k = 0;
  for (; k < sharers_.size() && sharers_[k].rank < world_->rank(); ++k) take_from(k);
  take(shared_nodes_, own);
  for (; k < sharers_.size(); ++k) take_from(k);
  carrier_->release();
}

template <class T>
void Halo::finish(std::span<T* const> columns, Reduction operation) const {
  if (world_->size() == 1) return;
  {
    const Effort::Pause pause(world_->effort());
    carrier_->finish();
  }
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (operation == Reduction::sum) {
    combine_in_rank_order(columns, T{0}, std::plus<>());
  } else if (operation == Reduction::min) {
    combine_in_rank_order(columns, infinity, std::ranges::min);
  } else {
    combine_in_rank_order(columns, -infinity, std::ranges::max);
  }
}

template void Halo::start(std::span<double* const>) const;
template void Halo::start(std::span<float* const>) const;
template void Halo::finish(std::span<double* const>, Reduction) const;
template void Halo::finish(std::span<float* const>, Reduction) const;

}  // namespace weald::engine

// Messages of values rather than bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <weald/world.hpp>

namespace substructures {

template <class T>
void send(weald::Messages& messages, int rank, const T* values, std::size_t count) {
  static_assert(std::is_trivially_copyable_v<T>);
  messages.send(rank, {reinterpret_cast<const char*>(values), count * sizeof(T)});
}

template <class T>
void receive(weald::Messages& messages, int rank, T* values, std::size_t count) {
  static_assert(std::is_trivially_copyable_v<T>);
  messages.receive(rank, {reinterpret_cast<char*>(values), count * sizeof(T)});
}

/// Collective. On the root, every rank's values in rank order; elsewhere none. The root's `starts`
/// tells where those of each rank begin.
template <class T>
std::vector<T> gather_on_root(const weald::World& world, const std::vector<T>& mine,
                              std::vector<std::size_t>* starts = nullptr) {
  std::vector<std::size_t> firsts{0};
  for (const std::size_t count : world.gather_all(std::vector<std::size_t>{mine.size()})) {
    firsts.push_back(firsts.back() + count);
  }
  std::vector<T> all(world.is_root() ? firsts.back() : 0);
  weald::Messages messages;
  send(messages, 0, mine.data(), mine.size());
  for (int rank = 0; world.is_root() && rank < world.size(); ++rank) {
    receive(messages, rank, all.data() + firsts[rank], firsts[rank + 1] - firsts[rank]);
  }
  world.exchange(messages);
  if (starts != nullptr && world.is_root()) *starts = firsts;
  return all;
}

}  // namespace substructures

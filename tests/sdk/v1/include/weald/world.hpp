// The ranks that share the mesh. Members that communicate are collective.
#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include <weald/detail/host.hpp>
#include <weald/span.hpp>

namespace weald {

/// The messages of one World::exchange(). Those between two ranks match in order.
class Messages {
public:
  void send(int rank, Span<const char> bytes) {
    sent_.push_back({rank, const_cast<char*>(bytes.data()), bytes.size()});
  }
  void receive(int rank, Span<char> bytes) {
    received_.push_back({rank, bytes.data(), bytes.size()});
  }

private:
  friend class World;

  std::vector<weald_message> sent_, received_;
};

class World {
public:
  explicit World(weald_run* run) : run_(run) {}

  int rank() const { return table().rank(run_); }
  int size() const { return table().rank_count(run_); }
  bool is_root() const { return rank() == 0; }
  /// The lowest rank that shares a node with `rank`.
  int node_of(int rank) const { return table().node(run_, rank); }
  /// The ranks that the user asked for, to hold options against. It is zero if a case is checked
  /// without a count, and in a recovery, which must make do with size().
  int planned_size() const { return table().planned_rank_count(run_); }
  /// For MPI_Comm_f2c. Valid until the next rebuild().
  int communicator() const { return static_cast<int>(table().communicator(run_)); }

  /// Reductions give the same bits on every rank and in every run on this many ranks.
  double sum(double value) const { return reduce(WEALD_SUM, value); }
  double min(double value) const { return reduce(WEALD_MIN, value); }
  double max(double value) const { return reduce(WEALD_MAX, value); }
  bool any(bool value) const { return max(value ? 1 : 0) > 0; }
  void sum_each(Span<double> values) const {
    detail::check(table().reduce(run_, WEALD_SUM, values.data(), values.size()));
  }
  void min_each(Span<double> values) const {
    detail::check(table().reduce(run_, WEALD_MIN, values.data(), values.size()));
  }

  /// Gives every rank the root's std::string or std::vector.
  template <class Container>
  void broadcast(Container& values) const {
    using Item = typename Container::value_type;
    static_assert(std::is_trivially_copyable_v<Item>);
    std::uint64_t count = values.size();
    detail::check(table().broadcast(run_, &count, sizeof count));
    values.resize(count);
    detail::check(table().broadcast(run_, values.data(), count * sizeof(Item)));
  }

  /// Every rank's values, in rank order. For small data only.
  template <class T>
  std::vector<T> gather_all(const std::vector<T>& mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::uint64_t bytes = mine.size() * sizeof(T);
    const std::vector<std::uint64_t> words(size(), sizeof bytes);
    std::vector<std::uint64_t> counts(size());
    detail::check(table().gather_all(run_, &bytes, words.data(), counts.data()));
    std::vector<T> all(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) / sizeof(T));
    detail::check(table().gather_all(run_, mine.data(), counts.data(), all.data()));
    return all;
  }

  /// Returns once all have left or arrived. Only the ranks that they name take part.
  void exchange(const Messages& messages) const {
    detail::check(table().exchange(run_, messages.sent_.data(), messages.sent_.size(),
                                   messages.received_.data(), messages.received_.size()));
  }

  /// Runs `work`, which sends no messages. If it throws on any rank, this throws on all.
  template <class Work>
  void together(Work&& work) const {
    detail::check(table().agree(run_, detail::guard(work)));
  }

  /// The same, for work that only the root does.
  template <class Work>
  void on_root(Work&& work) const {
    together([&] {
      if (is_root()) work();
    });
  }

private:
  static const weald_world_api& table() { return *detail::api().world; }

  double reduce(int operation, double value) const {
    detail::check(table().reduce(run_, operation, &value, 1));
    return value;
  }

  weald_run* run_;
};

}  // namespace weald

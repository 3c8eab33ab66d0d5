// The exchange of the nodes that ranks share: a carrier moves them, and they are summed in rank
// order, so that every rank gets the same bits whichever message arrives first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mesh/forest.hpp"
#include "parallel/carrier.hpp"

namespace weald::engine {

/// Calls are collective, and one exchange is under way at a time. A column is an
/// array with a value for each node, of double or float.
class Halo {
public:
  Halo() = default;
  Halo(const World& world, std::vector<Sharer> sharers);

  const std::vector<Sharer>& sharers() const { return sharers_; }
  /// Every node that another rank holds too, sorted.
  const std::vector<std::int32_t>& shared_nodes() const { return shared_nodes_; }

  /// Sends the shared nodes, which must then stay as they are until finish().
  template <class T>
  void start(std::span<T* const> columns) const;
  /// Lets MPI move the messages on.
  void progress() const;
  template <class T>
  void finish(std::span<T* const> columns, Reduction operation = Reduction::sum) const;

  template <class T>
  void exchange(std::span<T* const> columns, Reduction operation = Reduction::sum) const {
    start(columns);
    finish(columns, operation);
  }

  void exchange(std::vector<double>& values, Reduction operation) const {
    double* const column = values.data();
    exchange<double>({&column, 1}, operation);
  }

private:
  Route route() const;
  void choose_carrier(std::size_t width) const;
  template <class T, class Combine>
  void combine_in_rank_order(std::span<T* const> columns, T identity, Combine combine) const;

  const World* world_ = nullptr;
  std::vector<Sharer> sharers_;
  std::vector<std::int32_t> shared_nodes_;
  mutable std::unique_ptr<Carrier> carrier_;
  mutable std::int64_t exchanges_ = 0;
  mutable std::vector<std::byte> own_;
};

}  // namespace weald::engine

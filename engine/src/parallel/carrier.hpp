// The ways in which neighbouring ranks trade the values of the nodes that they share. Each only
// moves bytes, so all give the same bits.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "parallel/carriage.hpp"
#include "parallel/world.hpp"

namespace weald::engine {

/// A rank's neighbours in rising order, and how many items it trades with each, either way.
struct Route {
  std::vector<int> ranks;
  std::vector<std::size_t> starts{0};  ///< of each one's items, and then their end

  std::size_t items(std::size_t neighbour) const {
    return starts[neighbour + 1] - starts[neighbour];
  }
};

/// An exchange is reserve(), outbox(), start(), finish(), arrived() and release(). All ranks make
/// these calls, and one exchange is under way at a time.
class Carrier {
public:
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;
  virtual ~Carrier() = default;

  Carriage method() const { return method_; }

  /// For items of `width` bytes. Returns, the same on all ranks, whether this method can work here.
  virtual bool reserve(std::size_t width);
  /// Room for the items of each neighbour in turn.
  virtual std::byte* outbox() { return sent_.data(); }
  virtual void start() = 0;
  /// Lets MPI move the messages on.
  void progress();
  virtual void finish();
  virtual const std::byte* arrived(std::size_t neighbour) const {
    return received_.data() + route_.starts[neighbour] * width_;
  }
  /// What has arrived is no longer needed.
  virtual void release() {}

protected:
  Carrier(Carriage method, const World& world, Route route)
      : method_(method), world_(world), route_(std::move(route)) {}

  int bytes_for(std::size_t neighbour) const {
    return message_count(route_.items(neighbour) * width_);
  }
  /// A message each way, from `outbox`.
  void trade_with(std::size_t neighbour, const std::byte* outbox);

  Carriage method_;
  const World& world_;
  Route route_;
  std::size_t width_ = 0;
  std::vector<std::byte> sent_, received_;
  std::vector<MPI_Request> requests_;
};

}  // namespace weald::engine

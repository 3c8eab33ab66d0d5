// Bytes on their way from all ranks to the few that write.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <weald/kinds/codec.hpp>
#include <weald/world.hpp>

namespace hdf5 {

/// Whole rows of one dataset.
struct Parcel {
  std::uint64_t dataset = 0;  ///< an array, or after those the blocks
  std::uint64_t offset = 0;   ///< in bytes, within it
  weald::Bytes bytes;
};

using Put = std::function<void(Parcel)>;

class Funnel {
public:
  /// Each writer serves equally many consecutive ranks. With no `writers`, each serves its node.
  Funnel(const weald::World& world, int writers);

  /// This one included, if it writes.
  const std::vector<int>& ranks_served() const { return served_; }

  /// Collective. Each parcel that `produce` puts reaches `store` on a writer. A rank holds one at a
  /// time, and they take turns, so all pack at once.
  void run(const std::function<void(const Put&)>& produce, const Put& store) const;

private:
  void send(Parcel parcel) const;
  /// One parcel from each of these ranks. Drops those that have no more.
  void receive(std::vector<int>& senders, const Put& store) const;

  weald::World world_;
  int writer_ = 0;
  std::vector<int> served_;
};

}  // namespace hdf5

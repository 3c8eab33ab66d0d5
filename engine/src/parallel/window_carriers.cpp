// The carriers that work through windows.
#include <utility>
#include <vector>

#include "parallel/carriers.hpp"
#include "parallel/window.hpp"

namespace weald::engine {
namespace {

class WindowCarrier : public Carrier {
public:
  bool reserve(std::size_t width) override {
    return Carrier::reserve(width) && window_.reserve(most_items_ * width);
  }

protected:
  WindowCarrier(Carriage method, const World& world, Route route)
      : Carrier(method, world, std::move(route)),
        window_(world.window(method == Carriage::shared_memory)),
        most_items_(static_cast<std::size_t>(world.max(static_cast<double>(route_.starts.back())))),
        their_starts_(route_.ranks.size()) {
    std::vector<weald_message> sent, received;
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) {
      sent.push_back({route_.ranks[k], &route_.starts[k], sizeof(std::size_t)});
      received.push_back({route_.ranks[k], &their_starts_[k], sizeof(std::size_t)});
    }
    world.exchange(sent, received);
  }

  Window& window_;
  std::size_t most_items_;                 // of any rank
  std::vector<std::size_t> their_starts_;  // of this rank's items, in each neighbour's route
};

/// Each rank puts its items into its neighbours' windows, synchronised among neighbours alone.
class OneSided final : public WindowCarrier {
public:
  OneSided(const World& world, Route route)
      : WindowCarrier(Carriage::one_sided, world, std::move(route)) {
    if (route_.ranks.empty()) return;
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Comm_group(world.communicator(), &all);
    MPI_Group_incl(all, static_cast<int>(route_.ranks.size()), route_.ranks.data(), &neighbours_);
    MPI_Group_free(&all);
  }
  ~OneSided() override {
    if (neighbours_ != MPI_GROUP_NULL) MPI_Group_free(&neighbours_);
  }

  void start() override {
    if (route_.ranks.empty()) return;
    const Effort::Pause pause(world_.effort());
    MPI_Win_post(neighbours_, 0, window_.handle());
    MPI_Win_start(neighbours_, 0, window_.handle());
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) {
      const int bytes = bytes_for(k);
      MPI_Put(&sent_[route_.starts[k] * width_], bytes, MPI_BYTE, route_.ranks[k],
              static_cast<MPI_Aint>(their_starts_[k] * width_), bytes, MPI_BYTE, window_.handle());
      world_.effort().usage().count_message(bytes);
    }
    MPI_Win_complete(window_.handle());
  }

  void finish() override {
    if (!route_.ranks.empty()) MPI_Win_wait(window_.handle());
  }

  const std::byte* arrived(std::size_t neighbour) const override {
    return window_.own() + route_.starts[neighbour] * width_;
  }

private:
  MPI_Group neighbours_ = MPI_GROUP_NULL;
};

/// Neighbours on a node read each other's outbox in place, and empty messages say when. Those on
/// other nodes trade messages.
class SharedMemory final : public WindowCarrier {
public:
  SharedMemory(const World& world, Route route)
      : WindowCarrier(Carriage::shared_memory, world, std::move(route)) {
    for (const int rank : route_.ranks) members_.push_back(window_.member(rank));
  }

  std::byte* outbox() override {
    const Effort::Pause pause(world_.effort());
    window_.await_readers();
    MPI_Win_sync(window_.handle());
    return window_.own();
  }

  void start() override {
    MPI_Win_sync(window_.handle());
    for (std::size_t k = 0; k < members_.size(); ++k) {
      if (!is_near(k)) {
        trade_with(k, window_.own());
        continue;
      }
      MPI_Irecv(nullptr, 0, MPI_BYTE, route_.ranks[k], halo_tag, world_.communicator(),
                &requests_.emplace_back());
      MPI_Isend(nullptr, 0, MPI_BYTE, route_.ranks[k], halo_tag, world_.communicator(),
                &requests_.emplace_back());
      world_.effort().usage().count_message(0);
      window_.lend_to(members_[k]);
    }
  }

  void finish() override {
    Carrier::finish();
    MPI_Win_sync(window_.handle());
  }

  const std::byte* arrived(std::size_t neighbour) const override {
    if (!is_near(neighbour)) return Carrier::arrived(neighbour);
    return window_.memory_of(members_[neighbour]) + their_starts_[neighbour] * width_;
  }

  void release() override {
    MPI_Win_sync(window_.handle());
    for (std::size_t k = 0; k < members_.size(); ++k) {
      if (!is_near(k)) continue;
      window_.give_back(members_[k]);
      world_.effort().usage().count_message(0);
    }
  }

private:
  bool is_near(std::size_t neighbour) const { return members_[neighbour] != MPI_UNDEFINED; }

  std::vector<int> members_;
};

}  // namespace

std::unique_ptr<Carrier> make_one_sided(const World& world, Route route) {
  return std::make_unique<OneSided>(world, std::move(route));
}

std::unique_ptr<Carrier> make_shared_memory(const World& world, Route route) {
  return std::make_unique<SharedMemory>(world, std::move(route));
}

}  // namespace weald::engine

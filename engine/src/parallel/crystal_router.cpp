// The crystal router (Fox et al. 1988): the ranks are halved again and again, and each hands all
// that is bound for the other half to one partner there. That makes log P messages, however many
// neighbours a rank has.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "parallel/carriers.hpp"

namespace weald::engine {
namespace {

class CrystalRouter final : public Carrier {
public:
  CrystalRouter(const World& world, Route route)
      : Carrier(Carriage::crystal_router, world, std::move(route)) {}

  void start() override {
    held_.clear();
    for (std::size_t k = 0; k < route_.ranks.size(); ++k) {
      const Label label{route_.ranks[k], world_.rank(), bytes_for(k)};
      append(held_, &label, sizeof label);
      append(held_, &sent_[route_.starts[k] * width_], label.bytes);
    }
  }

  void finish() override {
    for (int low = 0, high = world_.size(); high - low > 1;) {
      const int middle = low + (high - low + 1) / 2;
      cross(low, middle, high);
      (world_.rank() < middle ? high : low) = middle;
    }
    for_parcels([&](const Label& label, const std::byte* parcel) {
      const auto from = std::ranges::lower_bound(route_.ranks, label.from) - route_.ranks.begin();
      std::memcpy(&received_[route_.starts[from] * width_], parcel + sizeof label, label.bytes);
    });
  }

private:
  struct Label {
    std::int32_t to, from, bytes;
  };

  static void append(std::vector<std::byte>& buffer, const void* bytes, std::size_t count) {
    const auto* first = static_cast<const std::byte*>(bytes);
    buffer.insert(buffer.end(), first, first + count);
  }

  template <class Visit>
  void for_parcels(Visit visit) const {
    Label label{};
    for (std::size_t at = 0; at < held_.size(); at += sizeof label + label.bytes) {
      std::memcpy(&label, &held_[at], sizeof label);
      visit(label, &held_[at]);
    }
  }

  /// Where the lower half has one rank more, its last hands over to the upper half's last.
  void cross(int low, int middle, int high) {
    const int rank = world_.rank();
    const bool is_lower = rank < middle;
    staying_.clear();
    leaving_.clear();
    for_parcels([&](const Label& label, const std::byte* parcel) {
      append((label.to < middle) == is_lower ? staying_ : leaving_, parcel,
             sizeof label + label.bytes);
    });
    const int partner = is_lower ? rank + (middle - low) : rank - (middle - low);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(leaving_.data(), message_count(leaving_.size()), MPI_BYTE,
              std::min(partner, high - 1), halo_tag, world_.communicator(), &request);
    world_.effort().usage().count_message(leaving_.size());
    if (partner < high) take_from(partner);
    if (rank == high - 1 && (high - low) % 2 == 1) take_from(middle - 1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    std::swap(held_, staying_);
  }

  void take_from(int rank) {
    MPI_Status status;
    int bytes = 0;
    MPI_Probe(rank, halo_tag, world_.communicator(), &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    const std::size_t end = staying_.size();
    staying_.resize(end + bytes);
    MPI_Recv(staying_.data() + end, bytes, MPI_BYTE, rank, halo_tag, world_.communicator(),
             MPI_STATUS_IGNORE);
  }

  std::vector<std::byte> held_, staying_, leaving_;  // parcels: a label, and then its bytes
};

}  // namespace

std::unique_ptr<Carrier> make_crystal_router(const World& world, Route route) {
  return std::make_unique<CrystalRouter>(world, std::move(route));
}

}  // namespace weald::engine

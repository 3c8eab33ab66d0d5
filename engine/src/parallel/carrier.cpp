#include "parallel/carrier.hpp"

#include <algorithm>

namespace weald::engine {

bool Carrier::reserve(std::size_t width) {
  width_ = width;
  sent_.resize(std::max({sent_.size(), route_.starts.back() * width, std::size_t{1}}));
  received_.resize(sent_.size());
  return true;
}

void Carrier::trade_with(std::size_t neighbour, const std::byte* outbox) {
  const std::size_t first = route_.starts[neighbour] * width_;
  const int rank = route_.ranks[neighbour];
  const int bytes = bytes_for(neighbour);
  MPI_Irecv(received_.data() + first, bytes, MPI_BYTE, rank, halo_tag, world_.communicator(),
            &requests_.emplace_back());
  MPI_Isend(outbox + first, bytes, MPI_BYTE, rank, halo_tag, world_.communicator(),
            &requests_.emplace_back());
  world_.effort().usage().count_message(bytes);
}

void Carrier::progress() {
  int done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
}

void Carrier::finish() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace weald::engine

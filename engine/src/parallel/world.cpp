#include "parallel/world.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <thread>
#include <unordered_map>

#include "parallel/loss.hpp"
#include "parallel/window.hpp"

namespace weald::engine {
namespace {

/// `lower` comes from lower ranks than `upper`. A NaN wins every comparison.
double combine(Reduction operation, double lower, double upper) {
  if (operation == Reduction::sum) return lower + upper;
  if (std::isnan(upper)) return upper;
  return operation == Reduction::min ? std::min(lower, upper) : std::max(lower, upper);
}

}  // namespace

int message_count(std::size_t count) {
  if (count > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    throw Error(Fault::system, "a message of ", count,
                " items is too long for MPI. Use more ranks.");
  }
  return static_cast<int>(count);
}

std::string node_name() {
  const char* given = std::getenv("WEALD_NODE");
  if (given != nullptr && *given != '\0') return given;
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

World::World(MPI_Comm parent, int part, int place) {
  MPI_Comm_split(parent, part, place, &communicator_);
  loss::watch(communicator_);
  MPI_Comm_dup(communicator_, &failures_);
  loss::watch(failures_);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
  std::unordered_map<std::size_t, int> first_ranks;
  for (const std::size_t name : gather_all(std::hash<std::string>()(node_name()))) {
    nodes_.push_back(first_ranks.emplace(name, nodes_.size()).first->second);
  }
}

Window& World::window(bool is_shared) const {
  std::unique_ptr<Window>& window = windows_[is_shared ? 1 : 0];
  if (!window) window = std::make_unique<Window>(communicator_, nodes_, is_shared);
  return *window;
}

World::~World() {
  for (std::unique_ptr<Window>& window : windows_) window.reset();
  loss::release(failures_);
  loss::release(communicator_);
}

// Recursive doubling among a power of two of the ranks, to which the rest hand their values.
void World::reduce(Reduction operation, std::span<double> values) const {
  if (size_ == 1) return;
  const Effort::Pause pause = among_all();
  const int count = message_count(values.size());
  const int core = static_cast<int>(std::bit_floor(static_cast<unsigned>(size_)));
  if (rank_ >= core) {
    MPI_Send(values.data(), count, MPI_DOUBLE, rank_ - core, reduction_tag, communicator_);
    MPI_Recv(values.data(), count, MPI_DOUBLE, rank_ - core, reduction_tag, communicator_,
             MPI_STATUS_IGNORE);
    return;
  }
  received_.resize(std::max(received_.size(), values.size()));
  const auto merge = [&](int peer) {
    for (int i = 0; i < count; ++i) {
      values[i] = peer > rank_ ? combine(operation, values[i], received_[i])
                               : combine(operation, received_[i], values[i]);
    }
  };
  const int extra = rank_ + core;
  if (extra < size_) {
    MPI_Recv(received_.data(), count, MPI_DOUBLE, extra, reduction_tag, communicator_,
             MPI_STATUS_IGNORE);
    merge(extra);
  }
  for (int bit = 1; bit < core; bit *= 2) {
    const int peer = rank_ ^ bit;
    MPI_Sendrecv(values.data(), count, MPI_DOUBLE, peer, reduction_tag, received_.data(), count,
                 MPI_DOUBLE, peer, reduction_tag, communicator_, MPI_STATUS_IGNORE);
    merge(peer);
  }
  if (extra < size_)
    MPI_Send(values.data(), count, MPI_DOUBLE, extra, reduction_tag, communicator_);
}

void World::sum(std::span<std::uint64_t> values) const {
  const Effort::Pause pause = among_all();
  MPI_Allreduce(MPI_IN_PLACE, values.data(), message_count(values.size()), MPI_UINT64_T, MPI_SUM,
                communicator_);
}

void World::broadcast(void* bytes, std::size_t count, int root) const {
  const Effort::Pause pause = among_all();
  MPI_Bcast(bytes, message_count(count), MPI_BYTE, root, communicator_);
}

void World::broadcast(std::string& text, int root) const {
  std::uint64_t count = text.size();
  broadcast(&count, sizeof count, root);
  text.resize(count);
  broadcast(text.data(), count, root);
}

void World::gather_all(const void* mine, std::span<const std::uint64_t> counts, void* all) const {
  std::vector<int> sizes(size_);
  std::vector<int> offsets(size_);
  std::size_t total = 0;
  for (int r = 0; r < size_; ++r) {
    offsets[r] = message_count(total);
    sizes[r] = message_count(counts[r]);
    total += counts[r];
  }
  const Effort::Pause pause = among_all();
  MPI_Allgatherv(mine, sizes[rank_], MPI_BYTE, all, sizes.data(), offsets.data(), MPI_BYTE,
                 communicator_);
}

std::vector<int> World::ranks_where(bool mine) const {
  const std::vector<char> answers = gather_all<char>(mine ? 1 : 0);
  std::vector<int> ranks;
  for (int rank = 0; rank < size_; ++rank) {
    if (answers[rank] != 0) ranks.push_back(rank);
  }
  return ranks;
}

void World::exchange(std::span<const weald_message> sent,
                     std::span<const weald_message> received) const {
  constexpr std::uint64_t longest = 1 << 30;
  const Effort::Pause pause(effort_);
  std::vector<MPI_Request> requests;
  const auto post = [&](std::span<const weald_message> messages, auto start) {
    for (const auto& [rank, bytes, count] : messages) {
      for (std::uint64_t done = 0; done < count; done += longest) {
        start(static_cast<char*>(bytes) + done, static_cast<int>(std::min(count - done, longest)),
              MPI_BYTE, static_cast<int>(rank), exchange_tag, communicator_,
              &requests.emplace_back());
      }
    }
  };
  post(received, MPI_Irecv);
  post(sent, MPI_Isend);
  for (const weald_message& message : sent) effort_.usage().count_message(message.count);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

std::optional<Error> World::meet_after(const Error& mine) const {
  using namespace std::chrono_literals;
  if (has_waited_in_vain_ || loss::is_pending()) return std::nullopt;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  MPI_Request meeting = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures_, &meeting);
  while (std::chrono::steady_clock::now() < deadline) {
    int all_came = 0;
    MPI_Test(&meeting, &all_came, MPI_STATUS_IGNORE);
    if (all_came != 0) return World(failures_).first_error(mine);
    std::this_thread::sleep_for(100us);
  }
  has_waited_in_vain_ = true;
  return std::nullopt;
}

std::optional<Error> World::first_error(const std::optional<Error>& mine) const {
  const int first = static_cast<int>(min(mine ? rank_ : size_));
  if (first == size_) return std::nullopt;
  Fault fault = mine ? mine->fault() : Fault::defect;
  std::string message = mine ? mine->what() : "";
  broadcast(&fault, sizeof fault, first);
  broadcast(message, first);
  return Error(fault, message);
}

}  // namespace weald::engine

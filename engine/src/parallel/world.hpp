// The ranks that share the mesh. Members that communicate are collective.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weald/abi/world.h>
#include <weald/error.hpp>

#include "parallel/carriage.hpp"
#include "parallel/current_error.hpp"
#include "parallel/effort.hpp"

namespace weald::engine {

enum class Reduction : std::uint8_t { sum, min, max };

/// Message tags, one for each pattern of communication.
enum Tag : std::uint8_t {
  reduction_tag = 1,
  halo_tag,
  redistribution_tag,
  rows_tag,
  exchange_tag,
  mail_tag,
  first_fresh_tag,
};

class Window;

class World {
public:
  /// The ranks of `parent` that give the same `part`, in the order of their `places`.
  explicit World(MPI_Comm parent, int part = 0, int place = 0);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  MPI_Comm communicator() const { return communicator_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  /// The lowest rank that shares a node with `rank`.
  int node_of(int rank) const { return nodes_.at(rank); }
  Effort& effort() const { return effort_; }
  /// How shared nodes travel from now on: by the first method, until a trial picks among several.
  void set_carriages(std::vector<Carriage> methods) const { carriages_ = std::move(methods); }
  const std::vector<Carriage>& carriages() const { return carriages_; }
  /// Collective, the first time.
  Window& window(bool is_shared) const;
  /// Collective. A tag for messages that must not meet those of another exchange.
  int fresh_tag() const {
    constexpr int highest_tag = 32767;  // that every MPI has
    return first_fresh_tag + static_cast<int>(fresh_tags_++ % (highest_tag - first_fresh_tag));
  }

  /// In an order that depends on the number of ranks alone, so that every rank and every run gets
  /// the same bits, whatever algorithm the MPI library would pick for its nodes.
  void reduce(Reduction operation, std::span<double> values) const;
  double sum(double value) const { return reduced(Reduction::sum, value); }
  double min(double value) const { return reduced(Reduction::min, value); }
  double max(double value) const { return reduced(Reduction::max, value); }
  bool any(bool value) const { return max(value ? 1 : 0) > 0; }
  /// Modulo 2^64.
  void sum(std::span<std::uint64_t> values) const;

  void broadcast(void* bytes, std::size_t count, int root = 0) const;
  void broadcast(std::string& text, int root = 0) const;

  /// `counts` is the number of bytes of each rank.
  void gather_all(const void* mine, std::span<const std::uint64_t> counts, void* all) const;
  /// One value from each rank.
  template <class T>
  std::vector<T> gather_all(const T& mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size_);
    const Effort::Pause pause = among_all();
    MPI_Allgather(&mine, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, communicator_);
    return all;
  }

  /// Those that say yes, in rising order.
  std::vector<int> ranks_where(bool mine) const;

  /// Among the ranks that the messages name: see weald_world_api.
  void exchange(std::span<const weald_message> sent, std::span<const weald_message> received) const;

  /// The error of the lowest rank that has one.
  std::optional<Error> first_error(const std::optional<Error>& mine) const;

  /// For a rank that has failed: waits a few seconds for all others to fail too, and returns the
  /// error that they agree on. If it returns none, the rest are still at work: abort the job.
  std::optional<Error> meet_after(const Error& mine) const;

  /// Runs `work`, and returns the error of this kind with which it has failed on all ranks, if any.
  /// Other failures are thrown.
  template <class Work>
  std::optional<Error> tolerating(Fault fault, Work&& work) const {
    try {
      work();
      return std::nullopt;
    } catch (const Error& error) {
      if (error.fault() != fault) throw;
      std::optional<Error> agreed = meet_after(error);
      if (!agreed) throw;
      return agreed;
    }
  }

  /// Runs `work`, which sends no messages. If it throws on any rank, this throws on all.
  template <class Work>
  void together(Work&& work) const {
    std::optional<Error> mine;
    try {
      work();
    } catch (...) {
      mine = current_error();
    }
    if (const std::optional<Error> error = first_error(mine)) throw Error(*error);
  }

  /// The same, for work that only the root does.
  template <class Work>
  void on_root(Work&& work) const {
    together([&] {
      if (is_root()) work();
    });
  }

private:
  Effort::Pause among_all() const {
    ++effort_.usage().traffic.reductions;
    return Effort::Pause(effort_);
  }

  double reduced(Reduction operation, double value) const {
    reduce(operation, {&value, 1});
    return value;
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  MPI_Comm failures_ = MPI_COMM_NULL;  // no unfinished call of the run can interfere here
  int rank_ = 0;
  int size_ = 1;
  std::vector<int> nodes_;
  mutable std::vector<double> received_;
  mutable Effort effort_;
  mutable std::vector<Carriage> carriages_{Carriage::pairwise};
  mutable std::array<std::unique_ptr<Window>, 2> windows_;
  mutable std::uint64_t fresh_tags_ = 0;
  mutable bool has_waited_in_vain_ = false;
};

/// The host's name, or else WEALD_NODE, for containers that each have a name of their own.
std::string node_name();

/// A count as MPI takes it. Throws if it does not fit.
int message_count(std::size_t count);

}  // namespace weald::engine

// Sends some of a rank's records to its neighbours, as they become ready, and receives theirs.
// The three exchangers are those of Hazelwood's thesis on ExaHyPE, section 2.3.4.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <weald/abi/faces.h>

#include "parallel/world.hpp"

namespace weald::engine {

enum class Exchanger : std::uint8_t {
  aggregate = WEALD_AGGREGATE,
  immediate = WEALD_IMMEDIATE,
  symmetric = WEALD_SYMMETRIC,
};

/// What passes between this rank and another. Neither direction is empty.
struct Link {
  int rank;
  std::vector<std::int32_t> sent;  ///< in the order in which the other rank stores them
  std::size_t first_received = 0;
  std::size_t received = 0;
};

/// Records leave in the order of their link, so a message needs no header and is received in place.
class Exchange {
public:
  using Pack = std::function<void(std::int32_t record, double* values)>;
  using IsReady = std::function<bool(std::int32_t record)>;

  /// Collective. Records have `width` values, and those of other ranks go to `received`.
  Exchange(const World& world, std::span<const Link> links, Exchanger exchanger, std::size_t width,
           Pack pack, double* received);

  /// Begins a round.
  void open();
  /// Sends what is ready, as far as the exchanger will, and lets MPI move the messages on.
  void advance(const IsReady& is_ready);
  /// The same, when all is ready.
  void advance();
  /// Have all records of this rank been copied, and all of the others' arrived?
  bool is_settled() const { return is_settled_; }
  /// Ends the round, for which all must be ready.
  void close();

private:
  struct Channel {
    Link link;
    std::size_t pieces;  // the messages each way, unless they are sent immediately
    std::vector<double> packed;
    std::size_t ready = 0, sent = 0, expected = 0;  // records
    std::size_t piece = 0;
  };

  void send_ready(Channel& channel);
  void send_up_to(Channel& channel, std::size_t end);
  void receive_up_to(Channel& channel, std::size_t end);
  void probe(Channel& channel);

  const World* world_;
  int tag_;
  Exchanger exchanger_;
  std::size_t width_;
  Pack pack_;
  double* received_;
  std::vector<Channel> channels_;
  std::vector<MPI_Request> sends_, receives_;
  bool is_open_ = false;
  bool is_settled_ = true;
};

}  // namespace weald::engine

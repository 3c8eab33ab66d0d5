#include "parallel/exchange.hpp"

#include <algorithm>
#include <utility>

namespace weald::engine {
namespace {

/// Both ends of a link find the same count.
std::size_t piece_count(const Link& link, Exchanger exchanger) {
  constexpr std::size_t records_in_piece = 16;
  constexpr std::size_t most_pieces = 64;
  if (exchanger != Exchanger::symmetric) return 1;
  return std::clamp<std::size_t>(std::min(link.sent.size(), link.received) / records_in_piece, 1,
                                 most_pieces);
}

bool have_ended(std::vector<MPI_Request>& requests) {
  if (requests.empty()) return true;
  int have = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &have, MPI_STATUSES_IGNORE);
  if (have != 0) requests.clear();
  return have != 0;
}

}  // namespace

Exchange::Exchange(const World& world, std::span<const Link> links, Exchanger exchanger,
                   std::size_t width, Pack pack, double* received)
    : world_(&world),
      tag_(world.fresh_tag()),
      exchanger_(exchanger),
      width_(width),
      pack_(std::move(pack)),
      received_(received) {
  if (width == 0) return;
  for (const Link& link : links) {
    channels_.push_back(
        {link, piece_count(link, exchanger), std::vector<double>(link.sent.size() * width)});
  }
}

void Exchange::open() {
  if (std::exchange(is_open_, true)) {
    throw Error(Fault::defect, "a plugin started an exchange that was already under way.");
  }
  is_settled_ = channels_.empty();
  for (Channel& channel : channels_) {
    channel.ready = channel.sent = channel.expected = channel.piece = 0;
    if (exchanger_ == Exchanger::aggregate) receive_up_to(channel, channel.link.received);
  }
}

void Exchange::advance(const IsReady& is_ready) {
  if (!is_settled_) {
    bool is_all_posted = true;
    for (Channel& channel : channels_) {
      const std::vector<std::int32_t>& records = channel.link.sent;
      for (; channel.ready < records.size() && is_ready(records[channel.ready]); ++channel.ready) {
        pack_(records[channel.ready], &channel.packed[channel.ready * width_]);
      }
      send_ready(channel);
      if (exchanger_ == Exchanger::immediate) probe(channel);
      is_all_posted &= channel.sent == records.size() && channel.expected == channel.link.received;
    }
    is_settled_ = have_ended(receives_) && is_all_posted;
  }
  have_ended(sends_);
}

void Exchange::advance() {
  advance([](std::int32_t) { return true; });
}

void Exchange::close() {
  const Effort::Pause pause(world_->effort());
  while (!is_settled_ || !sends_.empty()) advance();
  is_open_ = false;
}

void Exchange::send_ready(Channel& channel) {
  if (exchanger_ == Exchanger::immediate) {
    if (channel.ready > channel.sent) send_up_to(channel, channel.ready);
    return;
  }
  const auto piece_end = [&](std::size_t count) {
    return count * (channel.piece + 1) / channel.pieces;
  };
  const std::size_t count = channel.link.sent.size();
  for (; channel.piece < channel.pieces && channel.ready >= piece_end(count); ++channel.piece) {
    if (exchanger_ == Exchanger::symmetric)
      receive_up_to(channel, piece_end(channel.link.received));
    send_up_to(channel, piece_end(count));
  }
}

void Exchange::send_up_to(Channel& channel, std::size_t end) {
  world_->effort().usage().count_message((end - channel.sent) * width_ * sizeof(double));
  MPI_Isend(&channel.packed[channel.sent * width_], message_count((end - channel.sent) * width_),
            MPI_DOUBLE, channel.link.rank, tag_, world_->communicator(), &sends_.emplace_back());
  channel.sent = end;
}

void Exchange::receive_up_to(Channel& channel, std::size_t end) {
  MPI_Irecv(received_ + (channel.link.first_received + channel.expected) * width_,
            message_count((end - channel.expected) * width_), MPI_DOUBLE, channel.link.rank, tag_,
            world_->communicator(), &receives_.emplace_back());
  channel.expected = end;
}

// It stops at the round's last record: a further message would belong to the next.
void Exchange::probe(Channel& channel) {
  while (channel.expected < channel.link.received) {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(channel.link.rank, tag_, world_->communicator(), &has_come, &status);
    if (has_come == 0) return;
    int values = 0;
    MPI_Get_count(&status, MPI_DOUBLE, &values);
    receive_up_to(channel, channel.expected + values / width_);
  }
}

}  // namespace weald::engine

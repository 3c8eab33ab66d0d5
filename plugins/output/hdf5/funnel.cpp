#include "funnel.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

namespace hdf5 {
namespace {

/// A parcel's dataset, offset and length. A length of zero says that there are no more.
using Label = std::array<std::uint64_t, 3>;

weald::Span<char> bytes_of(Label& label) { return {reinterpret_cast<char*>(&label), sizeof label}; }

}  // namespace

Funnel::Funnel(const weald::World& world, int writers) : world_(world) {
  const std::int64_t size = world.size();
  const std::int64_t count = std::min<std::int64_t>(writers, size);
  const auto writer_of = [&](int rank) {
    if (count == 0) return world.node_of(rank);
    return static_cast<int>((rank * count / size * size + count - 1) / count);
  };
  writer_ = writer_of(world.rank());
  for (int rank = 0; rank < size; ++rank) {
    if (writer_of(rank) == world.rank()) served_.push_back(rank);
  }
}

void Funnel::run(const std::function<void(const Put&)>& produce, const Put& store) const {
  // After a failure the messages must still be seen through, or other ranks would wait for ever.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& work) {
    try {
      if (!failure) work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  if (served_.empty()) {
    attempt([&] {
      produce([&](Parcel parcel) {
        if (!parcel.bytes.empty()) send(std::move(parcel));
      });
    });
    send({});
  } else {
    std::vector<int> senders(served_.begin() + 1, served_.end());
    const Put keep = [&](Parcel parcel) { attempt([&] { store(std::move(parcel)); }); };
    attempt([&] {
      produce([&](Parcel parcel) {
        if (!parcel.bytes.empty()) keep(std::move(parcel));
        receive(senders, keep);
      });
    });
    while (!senders.empty()) receive(senders, keep);
  }
  world_.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
}

void Funnel::send(Parcel parcel) const {
  Label label{parcel.dataset, parcel.offset, parcel.bytes.size()};
  weald::Messages messages;
  messages.send(writer_, {bytes_of(label).data(), sizeof label});
  messages.send(writer_, parcel.bytes);
  world_.exchange(messages);
}

void Funnel::receive(std::vector<int>& senders, const Put& store) const {
  const auto take = [&](int rank, weald::Span<char> bytes) {
    weald::Messages message;
    message.receive(rank, bytes);
    world_.exchange(message);
  };
  for (const int rank : std::exchange(senders, {})) {
    Label label{};
    take(rank, bytes_of(label));
    if (label[2] == 0) continue;
    Parcel parcel{label[0], label[1], weald::Bytes(label[2])};
    take(rank, parcel.bytes);
    store(std::move(parcel));
    senders.push_back(rank);
  }
}

}  // namespace hdf5

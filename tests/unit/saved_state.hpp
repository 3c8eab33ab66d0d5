// A snapshot's whole array and its manifest, on every rank.
#pragma once

#include "random_mesh.hpp"
#include "state/snapshot.hpp"

namespace weald::engine::testing {

struct SavedState {
  explicit SavedState(Snapshot& snapshot) : bytes(snapshot.byte_count()) {
    for (std::size_t index = 0; index < snapshot.piece_count(); ++index) {
      const Snapshot::Piece piece = snapshot.piece(index);
      std::ranges::copy(piece.bytes, bytes.begin() + static_cast<std::ptrdiff_t>(piece.offset));
    }
    MPI_Allreduce(MPI_IN_PLACE, bytes.data(), message_count(bytes.size()), MPI_BYTE, MPI_BOR,
                  world().communicator());
    manifest = snapshot.manifest();
  }

  Restoration restoration() const {
    return {world(), Manifest::parse(manifest),
            [this](std::uint64_t offset, std::span<std::byte> target) {
              std::copy_n(bytes.data() + offset, target.size(), target.data());
            }};
  }

  std::vector<std::byte> bytes;
  std::string manifest;
};

}  // namespace weald::engine::testing

// The forest and the registry as one array of bytes that belongs to no number of ranks.
//
// A vector is stored element by element, before hanging nodes are interpolated. So saving and
// restoring are both plain copies, and a restart has the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "state/manifest.hpp"
#include "state/registry.hpp"

namespace weald::engine {

/// A view of the state, which must not change while it lives.
class Snapshot {
public:
  struct Piece {
    std::uint64_t offset;
    std::span<const std::byte> bytes;
  };

  /// Collective.
  Snapshot(const Registry& state, std::int64_t step, nlohmann::ordered_json run);

  std::int64_t step() const { return manifest_.step; }
  std::uint64_t byte_count() const { return byte_count_; }
  std::size_t piece_count() const { return parts_.size(); }

  /// This rank's records of one section, valid until the next call.
  Piece piece(std::size_t index);
  /// Collective.
  const std::string& manifest();
  /// Collective. Covers the step, the forest, and all that the solution depends on.
  std::string hash();

private:
  struct Part {
    std::function<std::span<const std::byte>()> pack;
    bool is_observer;
    std::optional<std::uint64_t> checksum;  // of this rank's records
    std::int64_t first = 0;
  };

  void add(const std::string& name, std::uint64_t record_bytes, Part part, const Cuts& cuts);
  void add(const std::string& name, std::uint64_t record_bytes, Part part);
  void add_tails(const BlockItem& item);
  void sum_checksums();

  const Registry* state_;
  Manifest manifest_;
  std::vector<Part> parts_;
  std::uint64_t byte_count_ = 0;
  std::vector<double> packed_;
  std::string text_;
};

/// Reads a snapshot back, for the ranks at hand. Its calls are collective, and throw on every rank
/// if the bytes are damaged.
class Restoration {
public:
  /// Collective. Fills `bytes` from an offset into the array.
  using Reader = std::function<void(std::uint64_t offset, std::span<std::byte> bytes)>;

  Restoration(const World& world, Manifest manifest, Reader reader);

  std::int64_t elements() const { return cuts_.back(); }
  /// Was it saved by this many ranks? Then the leaves come in the partition that they had.
  bool keeps_partition() const { return manifest_.partition.size() == cuts_.size(); }
  std::vector<Leaf> leaves() const;
  /// Into a registry that is zero, on any partition of those leaves.
  /// From another degree, values at nodes are interpolated, and what adaptation resets stays zero.
  void fill(Registry& state, int saved_degree) const;
  /// As the run described itself.
  const nlohmann::ordered_json& run() const { return manifest_.run; }

private:
  template <class T>
  std::vector<T> read(const Section& section, const Cuts& cuts) const;
  void fill_discontinuous(BlockItem& item, const Mesh& mesh, int saved_degree) const;

  const World* world_;
  Manifest manifest_;
  Reader reader_;
  Cuts cuts_;
};

}  // namespace weald::engine

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <weald/plugin.hpp>

namespace weald {

/// The state of a run: a short manifest, and one array of bytes that does not depend on the number
/// of ranks. The engine puts checksums in the manifest and verifies both when it reads them back.
class Snapshot {
public:
  /// A part of the array that this rank holds. It may be empty.
  struct Piece {
    std::uint64_t offset;
    Span<const char> bytes;
  };

  explicit Snapshot(const weald_snapshot& snapshot) : snapshot_(&snapshot) {}

  std::int64_t step() const { return snapshot_->step; }
  std::uint64_t byte_count() const { return snapshot_->byte_count; }
  /// The same on every rank.
  std::size_t piece_count() const { return snapshot_->piece_count; }

  /// Packed on demand, and valid until the next call.
  Piece piece(std::size_t index) const {
    auto piece = detail::blank<weald_piece>();
    detail::check(snapshot_->piece(snapshot_->engine, index, &piece));
    return {piece.offset, {static_cast<const char*>(piece.bytes), piece.count}};
  }

  /// Collective, and cheapest after the pieces. JSON, the same on every rank.
  std::string manifest() const {
    const char* text = nullptr;
    detail::check(snapshot_->manifest(snapshot_->engine, &text));
    return text;
  }

private:
  const weald_snapshot* snapshot_;
};

/// Stores snapshots. Constructed from (const Options&, const Context&).
///
/// Every call is collective, and fails on all ranks or none: see World::together. When manifest()
/// or read() fails, the engine warns and tries the checkpoint before. When save() fails with
/// Fault::system, it warns and goes on, so the earlier checkpoint must still be whole.
class Checkpoint : public Plugin {
public:
  /// A snapshot counts as stored only once it is whole. It replaces one of the same step.
  virtual void save(const Snapshot& snapshot) = 0;
  /// The steps in store, the same on every rank.
  virtual std::vector<std::int64_t> steps() = 0;
  virtual std::string manifest(std::int64_t step) = 0;
  /// Each rank asks for its own range, which may be empty and need not be one that was saved.
  virtual void read(std::int64_t step, std::uint64_t offset, Span<char> bytes) = 0;
  /// The run has gone back to `step`, which is -1 before the start: forget what is newer.
  virtual void rewind(std::int64_t step) = 0;

  static constexpr const char* kind = "checkpoint";

  static weald_checkpoint_calls calls() {
    using detail::with;
    auto calls = detail::blank<weald_checkpoint_calls>();
    calls.save = [](void* self, const weald_snapshot* snapshot) {
      return with<Checkpoint>(self, [&](Checkpoint& it) { it.save(Snapshot(*snapshot)); });
    };
    calls.steps = [](void* self, const std::int64_t** steps, std::size_t* count) {
      return with<Checkpoint>(self, [&](Checkpoint& it) {
        it.lent_steps_ = it.steps();
        *steps = it.lent_steps_.data();
        *count = it.lent_steps_.size();
      });
    };
    calls.manifest = [](void* self, std::int64_t step, const char** text) {
      return with<Checkpoint>(self, [&](Checkpoint& it) {
        it.lent_manifest_ = it.manifest(step);
        *text = it.lent_manifest_.c_str();
      });
    };
    calls.read = [](void* self, std::int64_t step, std::uint64_t offset, std::uint64_t count,
                    void* bytes) {
      return with<Checkpoint>(
          self, [&](Checkpoint& it) { it.read(step, offset, {static_cast<char*>(bytes), count}); });
    };
    calls.rewind = [](void* self, std::int64_t step) {
      return with<Checkpoint>(self, [&](Checkpoint& it) { it.rewind(step); });
    };
    return calls;
  }

private:
  std::vector<std::int64_t> lent_steps_;
  std::string lent_manifest_;
};

/// A level that writes while the run steps: see Delivery.
class BackgroundCheckpoint : public Checkpoint {
public:
  /// Moves the latest save() on, and returns whether it is in store, as it must be if this `waits`.
  /// It may come into store only from here on, since earlier outputs have to be whole first.
  virtual bool finish(bool waits) = 0;

  static weald_checkpoint_calls calls() {
    weald_checkpoint_calls calls = Checkpoint::calls();
    calls.finish = detail::finish<BackgroundCheckpoint>;
    return calls;
  }
};

/// A level whose snapshots go with a node, and with the end of the run: see LocalFolder. It is
/// given the state again after each recovery, and never the last one.
class VolatileCheckpoint : public Checkpoint {
public:
  static weald_checkpoint_calls calls() {
    weald_checkpoint_calls calls = Checkpoint::calls();
    calls.is_volatile = 1;
    return calls;
  }
};

}  // namespace weald

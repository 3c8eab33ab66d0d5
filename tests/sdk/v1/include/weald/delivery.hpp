// Files that the ranks write together while the run steps.
//
//     void sample(...) override {
//       delivery_.send({publish, discard}, [&] { ...; delivery_.write(draft, offset, bytes); });
//     }
//     bool finish(bool waits) override { return delivery_.finish(waits); }
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include <weald/detail/spool.hpp>
#include <weald/file.hpp>
#include <weald/world.hpp>

namespace weald {

/// One draft at a time. Each rank writes and syncs its parts on a thread of its own. Once all have,
/// the root's thread publishes the draft.
class Delivery {
public:
  /// What the root does. Neither may call the engine, and each holds copies of all that it needs.
  struct Ending {
    std::function<void()> publish;
    std::function<void()> discard;  ///< after a failure, since the disk may be full
  };

  explicit Delivery(const World& world) : world_(world), is_root_(world.is_root()) {}
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  ~Delivery() {
    spool_.close();
    if (stage_ != Stage::idle) discard();
  }

  /// The bytes that may wait on this rank. Beyond them, write() waits for the disk.
  void set_limit(std::size_t bytes) { limit_ = bytes; }

  /// Collective. `produce()` creates the draft and calls write(), and fails on all ranks or none.
  template <class Produce>
  void send(Ending ending, Produce&& produce) {
    ending_ = std::move(ending);
    discarding_on_failure(produce);
    spool_.add([this] {
      cached_.clear();
      for (const auto& [path, file] : std::exchange(files_, {})) file.sync();
    });
    stage_ = Stage::writing;
  }

  /// To a file that exists. A failure shows in finish().
  void write(const std::filesystem::path& path, std::uint64_t offset, std::vector<char> bytes) {
    const std::size_t count = bytes.size();
    if (count == 0) return;
    spool_.add([this, path, offset, bytes = std::move(bytes)] { store(path, offset, bytes); },
               count, limit_);
  }

  /// The same, for bytes that `make()` gives on the other thread.
  void write(const std::filesystem::path& path, std::uint64_t offset,
             std::function<std::vector<char>()> make) {
    spool_.add([this, path, offset, make = std::move(make)] {
      const std::vector<char> bytes = make();
      store(path, offset, bytes);
    });
  }

  /// Has a file synced that this rank has written itself.
  void sync(const std::filesystem::path& path) {
    spool_.add([this, path] { store(path, 0, {}); });
  }

  /// Collective. Returns whether the draft is published, as it is if this `waits`.
  bool finish(bool waits) {
    while (stage_ != Stage::idle) {
      if (!waits && world_.any(!spool_.is_idle())) return false;
      const Stage ended = std::exchange(stage_, Stage::idle);
      discarding_on_failure([&] { world_.together([&] { spool_.drain(); }); });
      if (ended == Stage::publishing) break;
      if (is_root_) spool_.add(ending_.publish);
      stage_ = Stage::publishing;
    }
    return true;
  }

private:
  enum class Stage { idle, writing, publishing };

  struct Written {
    const File* file;
    std::uint64_t offset, count;
  };

  /// Writes that may be on their way to the disk. More would only push the run's pages out.
  static constexpr std::size_t most_cached = 32;

  void store(const std::filesystem::path& path, std::uint64_t offset, Span<const char> bytes) {
    auto file = files_.find(path);
    if (file == files_.end()) file = files_.emplace(path, File::open_to_write(path)).first;
    file->second.write(offset, bytes);
    if (bytes.empty()) return;
    file->second.start_sync(offset, bytes.size());
    cached_.push_back({&file->second, offset, bytes.size()});
    if (cached_.size() <= most_cached) return;
    cached_.front().file->forget(cached_.front().offset, cached_.front().count);
    cached_.pop_front();
  }

  /// A second failure must not hide the first.
  void discard() const {
    if (is_root_) static_cast<void>(detail::guard(ending_.discard));
  }

  template <class Work>
  void discarding_on_failure(Work&& work) {
    try {
      work();
    } catch (const Error&) {
      static_cast<void>(detail::guard([&] { spool_.drain(); }));
      cached_.clear();
      files_.clear();
      discard();
      throw;
    }
  }

  World world_;
  bool is_root_;
  std::size_t limit_ = 0;
  Ending ending_;
  Stage stage_ = Stage::idle;
  std::map<std::filesystem::path, File> files_;  // the spool's own, while it has jobs
  std::deque<Written> cached_;                   // likewise
  detail::Spool spool_;
};

}  // namespace weald

// Checkpoints in the run folder: a manifest, and one file of data that all ranks write together
// while the run steps on.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <weald/delivery.hpp>
#include <weald/weald.hpp>

#include "encoded_data.hpp"
#include "shelf.hpp"

namespace {

constexpr const char* manifest_name = "manifest.json";
constexpr const char* data_name = "data.bin";
constexpr std::size_t mebibyte = 1 << 20;

class Disk final : public weald::BackgroundCheckpoint {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Writes checkpoints/step-STEP in the run folder, from which any number of ranks can "
        "resume.");
    schema.default_of_kind();
    schema
        .integer("keep",
                 "How many checkpoints to keep. An older one is removed only once the newest is "
                 "whole. With two or more, a damaged one gives way to the one before.")
        .at_least(1)
        .otherwise(2);
    schema.plugin("codec", "How the state is compressed. It must be lossless.", "codec")
        .otherwise("none");
    schema
        .integer("buffer",
                 "The most MiB of each rank's state that may wait for the disk while the run steps "
                 "on. The run waits for the rest.")
        .at_least(1)
        .at_most(1 << 20)
        .otherwise(256);
  }

  Disk(const weald::Options& options, const weald::Context& context)
      : options_(options),
        context_(context),
        world_(context.world()),
        coder_(options["codec"], context),
        delivery_(world_) {
    if (coder_.is_lossy()) {
      options["codec"].fail(coder_.name(), " is lossy, and a checkpoint must keep every bit. ",
                            "Choose a lossless codec: zstd, or none.");
    }
    delivery_.set_limit(options.integer("buffer") * mebibyte);
  }

  void save(const weald::Snapshot& snapshot) override {
    encoded_.reset();
    const disk::Shelf shelf = this->shelf();
    const std::int64_t step = snapshot.step();
    const std::filesystem::path draft = shelf.draft_of(step);
    const auto publish = [=, keep = options_.integer("keep")] {
      shelf.publish(step);
      shelf.remove_before(step, keep);
    };
    delivery_.send({publish, [=] { shelf.tidy(); }}, [&] {
      world_.on_root([&] { shelf.begin(step); });
      if (coder_.name() == "none") {
        write_plain(snapshot, draft / data_name);
      } else {
        disk::write_encoded(snapshot, coder_, world_, draft, delivery_);
      }
      const std::string manifest = snapshot.manifest();
      world_.on_root([&] {
        weald::File::create(draft / manifest_name);
        delivery_.write(draft / manifest_name, 0, weald::Bytes(manifest.begin(), manifest.end()));
      });
    });
  }

  bool finish(bool waits) override { return delivery_.finish(waits); }

  std::vector<std::int64_t> steps() override {
    std::vector<std::int64_t> steps;
    world_.on_root([&] { steps = shelf().steps(); });
    world_.broadcast(steps);
    return steps;
  }

  std::string manifest(std::int64_t step) override {
    encoded_.reset();
    std::string text;
    world_.on_root([&] { text = weald::read_file(shelf().folder_of(step) / manifest_name); });
    world_.broadcast(text);
    return text;
  }

  void read(std::int64_t step, std::uint64_t offset, weald::Span<char> bytes) override {
    world_.together([&] {
      if (bytes.empty()) return;
      const std::filesystem::path folder = shelf().folder_of(step);
      if (disk::holds_encoded(folder)) {
        if (!encoded_ || encoded_->folder() != folder) encoded_.emplace(folder, options_, context_);
        encoded_->read(offset, bytes);
      } else {
        weald::File::open_to_read(folder / data_name).read(offset, bytes);
      }
    });
  }

  void rewind(std::int64_t step) override {
    encoded_.reset();
    world_.on_root([&] {
      const disk::Shelf shelf = this->shelf();
      shelf.tidy();
      for (const std::int64_t stored : shelf.steps()) {
        // Only damage sends a run back to its start, and that may have been a passing one.
        if (step < 0) {
          shelf.set_aside(stored);
        } else if (stored > step) {
          shelf.remove(stored);
        }
      }
    });
  }

private:
  disk::Shelf shelf() const { return disk::Shelf(context_.folder() / "checkpoints"); }

  void write_plain(const weald::Snapshot& snapshot, const std::filesystem::path& path) {
    world_.on_root([&] { weald::File::create(path); });
    world_.together([&] {
      for (std::size_t index = 0; index < snapshot.piece_count(); ++index) {
        const auto [offset, bytes] = snapshot.piece(index);
        for (std::size_t done = 0; done < bytes.size(); done += mebibyte) {
          const char* first = bytes.data() + done;
          delivery_.write(path, offset + done,
                          weald::Bytes(first, first + std::min(mebibyte, bytes.size() - done)));
        }
      }
    });
  }

  weald::Options options_;
  weald::Context context_;
  weald::World world_;
  weald::Coder coder_;
  weald::Delivery delivery_;
  std::optional<disk::EncodedData> encoded_;  // while one checkpoint is being read
};

}  // namespace

WEALD_PLUGIN(Disk, "disk")

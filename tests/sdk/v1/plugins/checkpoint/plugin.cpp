// A checkpoint store for weald: one plain file a step. Replace the files with your own medium.
//
// A snapshot is an array of bytes and a short text, its manifest. The engine fills and verifies
// both, so a store only keeps them. A file here holds the array's length, the array, and the text.
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <weald/file.hpp>
#include <weald/step_files.hpp>
#include <weald/weald.hpp>

namespace {

constexpr std::uint64_t array_start = sizeof(std::uint64_t);

// All ranks make each call together. What may fail on some goes inside together() or on_root(),
// which make it fail on all, so that none is left waiting.
class MyPlugin final : public weald::Checkpoint {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`. The engine adds
  // `every`.
  static void describe(weald::Schema& schema) {
    schema.summary("Keeps every checkpoint, each as one file.");
    schema.text("folder", "Where the files go, within the run folder.").otherwise("snapshots");
  }

  MyPlugin(const weald::Options& options, const weald::Context& context)
      : context_(context), world_(context.world()), folder_(options.text("folder")) {}

  // The file gets its name only once it is whole, so a crash cannot leave half of one.
  void save(const weald::Snapshot& snapshot) override {
    const std::filesystem::path path = files().path(snapshot.step());
    const std::filesystem::path draft = weald::draft_of(path);
    world_.on_root([&] {
      weald::create_folder(path.parent_path());
      weald::File::create(draft);
    });
    world_.together([&] {
      const weald::File file = weald::File::open_to_write(draft);
      for (std::size_t index = 0; index < snapshot.piece_count(); ++index) {
        const weald::Snapshot::Piece piece = snapshot.piece(index);
        file.write(array_start + piece.offset, piece.bytes);
      }
      file.sync();
    });
    const std::string text = snapshot.manifest();
    world_.on_root([&] {
      const std::uint64_t length = snapshot.byte_count();
      const weald::File file = weald::File::open_to_write(draft);
      file.write(0, {reinterpret_cast<const char*>(&length), sizeof length});
      file.write(array_start + length, text);
      file.sync();
      weald::publish(draft, path);
    });
  }

  std::vector<std::int64_t> steps() override {
    std::vector<std::int64_t> steps;
    world_.on_root([&] { steps = files().steps(); });
    world_.broadcast(steps);
    return steps;
  }

  // If this or read() throws, the engine tries the checkpoint before.
  std::string manifest(std::int64_t step) override {
    std::string text;
    world_.on_root([&] {
      const std::filesystem::path path = files().path(step);
      const weald::File file = weald::File::open_to_read(path);
      std::uint64_t length = 0;
      file.read(0, {reinterpret_cast<char*>(&length), sizeof length});
      if (length > file.size() - array_start) {
        throw weald::Error(weald::Fault::system, path.string(), " is cut short.");
      }
      text.resize(file.size() - array_start - length);
      file.read(array_start + length, text);
    });
    world_.broadcast(text);
    return text;
  }

  // Any rank may ask for any range, which is how a run resumes on another number of ranks.
  void read(std::int64_t step, std::uint64_t offset, weald::Span<char> bytes) override {
    world_.together(
        [&] { weald::File::open_to_read(files().path(step)).read(array_start + offset, bytes); });
  }

  void rewind(std::int64_t step) override {
    world_.on_root([&] {
      for (const std::int64_t stored : files().steps()) {
        if (stored > step) weald::remove_path(files().path(stored));
      }
    });
  }

private:
  weald::StepFiles files() const { return {context_.folder() / folder_, "step-", ".bin"}; }

  weald::Context context_;
  weald::World world_;
  std::string folder_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")

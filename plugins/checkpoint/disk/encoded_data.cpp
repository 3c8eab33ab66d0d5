#include "encoded_data.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>
#include <string>
#include <utility>

namespace disk {
namespace {

using Frame = EncodedData::Frame;

constexpr const char* codec_name = "codec.txt";
constexpr const char* frames_name = "frames.bin";
constexpr const char* code_name = "code.bin";
constexpr const char* encoded_format = "weald-encoded-checkpoint";
constexpr int encoded_version = 1;
constexpr std::uint64_t frame_bytes = 1 << 20;
/// Of a rank, between two agreements on where its code goes.
constexpr std::uint64_t round_bytes = 32 * frame_bytes;

weald::Patch words_for(std::uint64_t bytes) {
  return weald::Patch((bytes + sizeof(double) - 1) / sizeof(double));
}

/// Some frames, whose places count from the start of their code.
struct Round {
  std::vector<Frame> frames;
  weald::Bytes code;

  void add(const weald::Coder& coder, std::uint64_t offset, weald::Span<const char> bytes) {
    const weald::Patch patch = words_for(bytes.size());
    std::vector<double> words(patch.value_count);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    const weald::Code made = coder.encode(patch, words.data());
    frames.push_back({offset, bytes.size(), code.size(), made.bytes.size(), made.coarse_count});
    code.insert(code.end(), made.bytes.begin(), made.bytes.end());
  }
};

weald::Coder coder_of(const std::filesystem::path& folder, const weald::Options& options,
                      const weald::Context& context) {
  std::istringstream text(weald::read_file(folder / codec_name));
  std::string format;
  std::string name;
  int version = 0;
  if (!(text >> format >> version >> name) || format != encoded_format) {
    throw weald::Error(weald::Fault::system, (folder / codec_name).string(), " names no codec.");
  }
  if (version > encoded_version) {
    throw weald::Error(weald::Fault::bad_input, "its code has format version ", version,
                       ", and this weald reads ", encoded_version, ". Use a newer weald.");
  }
  return {options.parse_plugin("codec", weald::json_string(name)), context};
}

}  // namespace

void write_encoded(const weald::Snapshot& snapshot, const weald::Coder& coder,
                   const weald::World& world, const std::filesystem::path& folder,
                   weald::Delivery& delivery) {
  world.on_root([&] {
    for (const char* name : {codec_name, frames_name, code_name})
      weald::File::create(folder / name);
    const std::string text =
        weald::concat(encoded_format, ' ', encoded_version, ' ', coder.name(), '\n');
    delivery.write(folder / codec_name, 0, weald::Bytes(text.begin(), text.end()));
  });
  using Lengths = std::array<std::uint64_t, 2>;  // of the frames and of the code
  Lengths end{};
  for (std::size_t index = 0; index < snapshot.piece_count(); ++index) {
    weald::Snapshot::Piece piece{};
    world.together([&] { piece = snapshot.piece(index); });
    for (std::uint64_t done = 0; world.any(done < piece.bytes.size());) {
      Round round;
      world.together([&] {
        const std::uint64_t stop = std::min(done + round_bytes, piece.bytes.size());
        for (; done < stop; done += frame_bytes) {
          round.add(coder, piece.offset + done,
                    {piece.bytes.data() + done, std::min(frame_bytes, stop - done)});
        }
      });
      const std::vector<Lengths> all = world.gather_all(
          std::vector<Lengths>(1, {round.frames.size() * sizeof(Frame), round.code.size()}));
      Lengths mine{};
      for (int rank = 0; rank < world.size(); ++rank) {
        if (rank == world.rank()) mine = end;
        end = {end[0] + all[rank][0], end[1] + all[rank][1]};
      }
      for (Frame& frame : round.frames) frame.place += mine[1];
      const auto* table = reinterpret_cast<const char*>(round.frames.data());
      delivery.write(folder / frames_name, mine[0],
                     weald::Bytes(table, table + all[world.rank()][0]));
      delivery.write(folder / code_name, mine[1], std::move(round.code));
    }
  }
}

bool holds_encoded(const std::filesystem::path& folder) {
  return weald::path_exists(folder / codec_name);
}

EncodedData::EncodedData(const std::filesystem::path& folder, const weald::Options& options,
                         const weald::Context& context)
    : folder_(folder), coder_(coder_of(folder, options, context)) {
  const weald::File file = weald::File::open_to_read(folder / frames_name);
  frames_.resize(file.size() / sizeof(Frame));
  file.read(0, {reinterpret_cast<char*>(frames_.data()), frames_.size() * sizeof(Frame)});
  std::sort(frames_.begin(), frames_.end(),
            [](const Frame& a, const Frame& b) { return a.offset < b.offset; });
}

void EncodedData::refuse(const std::string& reason) const {
  throw weald::Error(weald::Fault::system, "a frame of ", (folder_ / code_name).string(),
                     " cannot be decoded: ", reason, ".");
}

void EncodedData::read(std::uint64_t offset, weald::Span<char> bytes) const {
  const weald::File file = weald::File::open_to_read(folder_ / code_name);
  for (std::uint64_t done = 0; done < bytes.size();) {
    const std::uint64_t wanted = offset + done;
    const auto after = std::partition_point(frames_.begin(), frames_.end(),
                                            [&](const Frame& it) { return it.offset <= wanted; });
    if (after == frames_.begin() || wanted - after[-1].offset >= after[-1].count)
      refuse("it is missing");
    const Frame& frame = after[-1];
    const weald::Patch patch = words_for(frame.count);
    if (frame.count > frame_bytes || frame.length > patch.bytes() ||
        frame.coarse_length > frame.length)
      refuse("it is too long");
    weald::Bytes code(frame.length);
    std::vector<double> words(patch.value_count);
    file.read(frame.place, code);
    try {
      coder_.decode(patch, {code, frame.coarse_length}, false, words.data());
    } catch (const weald::Error& error) {
      if (error.fault() != weald::Fault::bad_input) throw;
      refuse(error.what());
    }
    const std::uint64_t skipped = wanted - frame.offset;
    const std::uint64_t count = std::min(frame.count - skipped, bytes.size() - done);
    std::memcpy(bytes.data() + done, reinterpret_cast<const char*>(words.data()) + skipped, count);
    done += count;
  }
}

}  // namespace disk

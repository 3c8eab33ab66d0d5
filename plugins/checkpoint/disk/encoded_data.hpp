// A snapshot's bytes under a lossless codec, in frames that any rank can read alone.
// docs/formats.md specifies the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <weald/delivery.hpp>
#include <weald/kinds/checkpoint.hpp>
#include <weald/kinds/codec.hpp>

namespace disk {

/// Collective. Into a folder that exists.
void write_encoded(const weald::Snapshot& snapshot, const weald::Coder& coder,
                   const weald::World& world, const std::filesystem::path& folder,
                   weald::Delivery& delivery);

bool holds_encoded(const std::filesystem::path& folder);

/// Sends no messages. `options` are any, to name the codec by. Damage is a Fault::system.
class EncodedData {
public:
  struct Frame {
    std::uint64_t offset, count;  // in the snapshot
    std::uint64_t place, length;  // in the file
    std::uint64_t coarse_length;
  };

  EncodedData(const std::filesystem::path& folder, const weald::Options& options,
              const weald::Context& context);

  const std::filesystem::path& folder() const { return folder_; }
  void read(std::uint64_t offset, weald::Span<char> bytes) const;

private:
  [[noreturn]] void refuse(const std::string& reason) const;

  std::filesystem::path folder_;
  weald::Coder coder_;
  std::vector<Frame> frames_;  // by offset
};

}  // namespace disk

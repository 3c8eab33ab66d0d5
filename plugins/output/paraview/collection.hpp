// The frames NAME-STEP of one output, and the index that lists them by time for ParaView.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include <weald/step_files.hpp>

namespace paraview {

/// The folder is its only memory, so a resumed run goes on where the last one left off. The index
/// never lists a frame that is not whole. One rank alone changes the collection.
class Collection {
public:
  /// The index is its head, a line for each frame, and its tail.
  struct Style {
    std::string frame_suffix, index_suffix, head, tail;
  };

  Collection(const std::filesystem::path& folder, const std::string& name, Style style);

  std::string name_of(std::int64_t step) const { return frames_.name(step); }

  /// Where the next frame is written.
  const std::filesystem::path& draft() const { return draft_; }

  /// Creates the empty draft.
  void begin() const;
  /// Makes the draft, which is synced, the frame of `step`, in place of any other.
  /// Its `line` names it. Without one, it is not listed.
  void publish(std::int64_t step, const std::string& line) const;
  /// Removes the frames that are newer than `step`.
  void rewind(std::int64_t step) const;

private:
  /// The index's line for each step.
  using Entries = std::map<std::int64_t, std::string>;

  /// Leaves out frames that the user has deleted.
  Entries read_index() const;
  void write_index(const Entries& entries) const;

  Style style_;
  weald::StepFiles frames_;
  std::filesystem::path index_;
  std::filesystem::path draft_;
};

}  // namespace paraview

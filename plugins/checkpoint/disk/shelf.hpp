// The folder of checkpoints, kept so that a crash at any moment leaves only whole ones in view.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <weald/step_files.hpp>

namespace disk {

/// Each checkpoint is a folder, whose name tells how far it has come:
///
///     partial-STEP   being written or removed; never read
///     step-STEP      whole
///     replaced-STEP  whole, and stands in for step-STEP while that name changes hands
///     damaged-STEP   could not be read; kept for the user, and never read again
///
/// The third is needed because POSIX cannot rename over a folder. One rank alone changes the shelf.
class Shelf {
public:
  explicit Shelf(const std::filesystem::path& folder);

  /// The steps that are whole, oldest first.
  std::vector<std::int64_t> steps() const;
  std::filesystem::path folder_of(std::int64_t step) const;
  std::filesystem::path draft_of(std::int64_t step) const { return partial_.path(step); }

  /// Creates the empty draft.
  void begin(std::int64_t step) const;
  /// Makes the draft, whose files are synced, the checkpoint of its step.
  void publish(std::int64_t step) const;
  void remove(std::int64_t step) const;
  /// Leaves `keep` of those up to this step.
  void remove_before(std::int64_t newest, std::int64_t keep) const;
  void set_aside(std::int64_t step) const;
  /// Clears away what an interrupted change has left.
  void tidy() const;

private:
  weald::StepFiles partial_;
  weald::StepFiles whole_;
  weald::StepFiles replaced_;
  weald::StepFiles damaged_;
};

}  // namespace disk

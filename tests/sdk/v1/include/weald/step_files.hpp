// Files or folders that are named after steps, such as checkpoints/step-0000000025.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <iomanip>
#include <string>
#include <utility>
#include <vector>

#include <weald/file.hpp>

namespace weald {

/// The paths FOLDER/PREFIX STEP SUFFIX. Steps are padded with zeros, so that names sort as they do.
class StepFiles {
public:
  StepFiles(std::filesystem::path folder, std::string prefix, std::string suffix = "")
      : folder_(std::move(folder)), prefix_(std::move(prefix)), suffix_(std::move(suffix)) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(std::int64_t step) const { return folder_ / name(step); }
  std::string name(std::int64_t step) const {
    return concat(prefix_, std::setfill('0'), std::setw(digits), step, suffix_);
  }

  /// Those that exist, oldest first.
  std::vector<std::int64_t> steps() const {
    std::vector<std::int64_t> found;
    for (const std::string& entry : names_in_folder(folder_)) {
      if (entry.size() <= prefix_.size()) continue;
      std::int64_t step = 0;
      std::from_chars(entry.data() + prefix_.size(), entry.data() + entry.size(), step);
      if (step >= 0 && entry == name(step)) found.push_back(step);
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  void remove_after(std::int64_t step) const {
    for (const std::int64_t stored : steps()) {
      if (stored > step) remove_path(path(stored));
    }
  }

private:
  static constexpr int digits = 10;

  std::filesystem::path folder_;
  std::string prefix_;
  std::string suffix_;
};

}  // namespace weald

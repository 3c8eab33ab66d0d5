// What the engine is asked to do.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weald::engine {

/// How and why a run goes back.
struct Recovery {
  std::string method;
  double lost_at;  ///< Unix time
};

struct Request {
  std::filesystem::path case_file;
  std::optional<std::string> case_text;  ///< once it has been read
  std::filesystem::path folder;
  std::vector<std::string> overrides;
  std::vector<std::filesystem::path> plugin_folders;  ///< in order of precedence
  bool resumes = false;
  bool is_confined = false;          ///< the case may name no file outside its own folder
  bool is_steering = false;          ///< the overrides to check are meant for a running job
  std::optional<std::int64_t> step;  ///< to resume from
  std::optional<int> ranks;          ///< to check the case for, or that the launcher was asked for
  int threads = 1;                   ///< of each rank
  std::optional<Recovery> recovery;
  double earlier_seconds = 0;  ///< of time.walltime, which went before a relaunch
  std::string token;           ///< random, and the same in all processes of one launch
};

}  // namespace weald::engine

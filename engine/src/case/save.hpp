// Writing a case elsewhere, so that it still finds the files that it names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "case/node.hpp"
#include "case/validator.hpp"

namespace weald::engine {

/// Copies `files` into `folder`, and then replaces its case.yaml atomically. `text`, if given, is
/// what `root` was read from, and is written as it is unless a file's path has to change.
void save_case(const Node& root, const std::optional<std::string>& text,
               const std::vector<InputFile>& files, const std::filesystem::path& folder);

/// Replaces the file at the absolute `path` by `root`, in the words of `source` as far as they
/// hold. The files stay where they are.
void copy_case(const std::shared_ptr<const Source>& source, const Node& root,
               const std::vector<InputFile>& files, const std::filesystem::path& path);

}  // namespace weald::engine

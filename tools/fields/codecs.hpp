// The codecs among the plugins, outside a run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stored/field_file.hpp"

namespace fields {

/// Those for the file at `path`, which is blamed if one is missing.
stored::FieldFile::Codecs codecs_for(const std::filesystem::path& path,
                                     const std::vector<std::string>& plugin_paths);

}  // namespace fields

// From the bytes of a case or an override to the text that the YAML parser gets.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "case/location.hpp"

namespace weald::engine {

/// Reads the disk. Throws bad input if it cannot, or if the file is too large for a case.
std::string read_case_file(const std::filesystem::path& path);

/// In UTF-8, with plain line ends and blanks. Throws `InputErrors` if `bytes` are not text.
std::shared_ptr<const Source> decode_source(const std::string& name, std::string_view bytes);

/// Of the ASCII control characters, only tabs and line ends belong in a case.
bool is_control(char byte);

}  // namespace weald::engine

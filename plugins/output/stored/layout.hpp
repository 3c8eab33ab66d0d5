// Creating a field file, with room for its data.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "format.hpp"

namespace stored {

/// Gives each array its column.
void number_columns(Header& header);

/// Writes all but the data, each set of which is one stretch of the file. Returns where those of
/// each array begin, and then those of /blocks. Failures are the system's.
std::vector<std::uint64_t> lay_out(const std::filesystem::path& path, const Header& header);

}  // namespace stored

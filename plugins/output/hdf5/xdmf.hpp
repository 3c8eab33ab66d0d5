// The index by which ParaView opens plain files. It shows the cells between neighbouring nodes.
//
// Elements share no nodes, so those cells depend only on the degree and on how many elements there
// are. One file of them serves all frames: each reads as much of it as it needs.
#pragma once

#include <cstdint>
#include <string>

#include "paraview/collection.hpp"
#include "stored/format.hpp"

namespace hdf5 {

paraview::Collection::Style xdmf_style();

std::string cells_name(const stored::Header& header, const std::string& output);
std::uint64_t cell_bytes_of_an_element(const stored::Header& header);
/// The corners of the cells of some elements, in 64 bits each.
weald::Bytes cells_of(const stored::Header& header, std::int64_t first, std::int64_t count);

/// The index's line for the file of this name.
std::string xdmf_line(const stored::Header& header, const std::string& file,
                      const std::string& output);

}  // namespace hdf5

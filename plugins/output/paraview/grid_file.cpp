#include "grid_file.hpp"

#include <algorithm>
#include <sstream>
#include <string_view>

#include "xml.hpp"

namespace paraview {
namespace {

using Length = std::uint64_t;

/// The most that a rank buffers: enough for a parallel file system to reach its speed.
constexpr std::size_t chunk_bytes = 4 << 20;
constexpr const char* byte_order =
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian";
constexpr std::string_view footer = "\n  </AppendedData>\n</VTKFile>\n";

}  // namespace

GridFile::GridFile(const std::vector<Array>& arrays, std::int64_t cells, int points_per_cell,
                   double time)
    : arrays_(arrays), cells_(cells), offsets_{0} {
  for (const Array& array : arrays) {
    offsets_.push_back(offsets_.back() + sizeof(Length) + cells * array.bytes_per_cell);
  }
  header_ = header(points_per_cell, time);
}

void GridFile::write_frame(const weald::File& file) const {
  file.write(0, header_);
  for (std::size_t a = 0; a < arrays_.size(); ++a) {
    const Length length = cells_ * arrays_[a].bytes_per_cell;
    file.write(header_.size() + offsets_[a],
               {reinterpret_cast<const char*>(&length), sizeof length});
  }
  file.write(header_.size() + offsets_.back(), footer);
}

void GridFile::write_cells(const weald::File& file, std::int64_t first, int count) const {
  std::vector<char> chunk;
  for (std::size_t a = 0; a < arrays_.size(); ++a) {
    const std::size_t bytes = arrays_[a].bytes_per_cell;
    const std::uint64_t start = header_.size() + offsets_[a] + sizeof(Length) + first * bytes;
    const int cells_per_chunk = std::max(1, static_cast<int>(chunk_bytes / bytes));
    for (int done = 0; done < count;) {
      const int cells = std::min(cells_per_chunk, count - done);
      chunk.resize(cells * bytes);
      for (int cell = 0; cell < cells; ++cell) arrays_[a].fill(done + cell, &chunk[cell * bytes]);
      file.write(start + done * bytes, chunk);
      done += cells;
    }
  }
}

std::string GridFile::header(int points_per_cell, double time) const {
  std::ostringstream xml;
  xml << "<?xml version=\"1.0\"?>\n";
  xml << R"(<VTKFile type="UnstructuredGrid" version="2.2" header_type="UInt64")"
      << attribute("byte_order", byte_order) << ">\n";
  xml << "  <UnstructuredGrid>\n";
  xml << "    <FieldData>\n";
  xml << R"(      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">)"
      << number_text(time) << "</DataArray>\n";
  xml << "    </FieldData>\n";
  xml << "    <Piece" << attribute("NumberOfPoints", cells_ * points_per_cell)
      << attribute("NumberOfCells", cells_) << ">\n";
  xml << declarations(Section::point_data, "PointData");
  xml << declarations(Section::cell_data, "CellData");
  xml << declarations(Section::points, "Points");
  xml << declarations(Section::cells, "Cells");
  xml << "    </Piece>\n";
  xml << "  </UnstructuredGrid>\n";
  xml << "  <AppendedData encoding=\"raw\">\n_";
  return xml.str();
}

std::string GridFile::declarations(Section section, const char* tag) const {
  std::ostringstream xml;
  xml << "      <" << tag << ">\n";
  for (std::size_t a = 0; a < arrays_.size(); ++a) {
    const Array& array = arrays_[a];
    if (array.section != section) continue;
    xml << "        <DataArray" << attribute("type", array.type) << attribute("Name", array.name)
        << attribute("NumberOfComponents", array.components);
    for (std::size_t c = 0; c < array.component_names.size(); ++c) {
      xml << attribute(weald::concat("ComponentName", c), array.component_names[c]);
    }
    xml << attribute("format", "appended") << attribute("offset", offsets_[a]) << "/>\n";
  }
  xml << "      </" << tag << ">\n";
  return xml.str();
}

}  // namespace paraview

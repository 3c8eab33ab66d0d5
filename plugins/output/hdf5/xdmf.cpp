#include "xdmf.hpp"

#include <sstream>
#include <vector>

#include "paraview/xml.hpp"

namespace hdf5 {

using paraview::attribute;
using weald::concat;

paraview::Collection::Style xdmf_style() {
  return {".h5", ".xmf",
          "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"
          "<Grid Name=\"fields\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
          "</Grid>\n</Domain>\n</Xdmf>\n"};
}

std::string cells_name(const stored::Header& header, const std::string& output) {
  return concat(output, ".degree-", header.degree, ".cells");
}

std::uint64_t cell_bytes_of_an_element(const stored::Header& header) {
  return weald::power(2 * header.degree, header.dimension) * sizeof(std::int64_t);
}

weald::Bytes cells_of(const stored::Header& header, std::int64_t first, std::int64_t count) {
  const int n = header.degree + 1;
  std::vector<int> corners;
  for (int k = 0; k < (header.dimension == 3 ? header.degree : 1); ++k) {
    for (int j = 0; j < header.degree; ++j) {
      for (int i = 0; i < header.degree; ++i) {
        for (int layer = 0; layer < header.dimension - 1; ++layer) {
          const int lowest = i + n * (j + n * (k + layer));
          corners.insert(corners.end(), {lowest, lowest + 1, lowest + n + 1, lowest + n});
        }
      }
    }
  }
  weald::Bytes bytes(count * cell_bytes_of_an_element(header));
  auto* next = reinterpret_cast<std::int64_t*>(bytes.data());
  const auto nodes = static_cast<std::int64_t>(header.nodes());
  for (std::int64_t element = first; element < first + count; ++element) {
    for (const int corner : corners) *next++ = element * nodes + corner;
  }
  return bytes;
}

std::string xdmf_line(const stored::Header& header, const std::string& file,
                      const std::string& output) {
  const bool is_flat = header.dimension == 2;
  const std::int64_t cells = header.elements * weald::power(header.degree, header.dimension);
  const auto item = [&](std::size_t a) {
    const std::string shape =
        concat(header.elements, ' ', header.nodes(), ' ', header.arrays[a].width());
    return concat(R"(<DataItem Format="HDF" NumberType="Float" Precision="8")",
                  attribute("Dimensions", shape), '>', file, ':', header.path_of(a), "</DataItem>");
  };
  std::ostringstream xml;
  xml << "<Grid" << attribute("Name", output) << "><Time" << attribute("Value", header.time)
      << "/>";
  xml << "<Topology" << attribute("TopologyType", is_flat ? "Quadrilateral" : "Hexahedron")
      << attribute("NumberOfElements", cells) << '>'
      << R"(<DataItem Format="Binary" Endian="Little" NumberType="Int" Precision="8")"
      << attribute("Dimensions", concat(cells, is_flat ? " 4" : " 8")) << '>'
      << cells_name(header, output) << "</DataItem></Topology>";
  xml << "<Geometry" << attribute("GeometryType", is_flat ? "XY" : "XYZ") << '>' << item(0)
      << "</Geometry>";
  for (std::size_t a = 1; a < header.arrays.size(); ++a) {
    const stored::Array& array = header.arrays[a];
    const auto add = [&](const std::string& name, const char* type, const std::string& data) {
      xml << "<Attribute Center=\"Node\"" << attribute("Name", name)
          << attribute("AttributeType", type) << '>' << data << "</Attribute>";
    };
    if (array.width() == 1 || array.width() == header.dimension) {
      add(array.name, array.width() == 1 ? "Scalar" : "Vector", item(a));
      continue;
    }
    // XDMF's tensors have another order, so each component stands alone.
    const std::string slab = concat(header.elements, ' ', header.nodes(), " 1");
    for (int c = 0; c < array.width(); ++c) {
      add(array.components[c], "Scalar",
          concat(R"(<DataItem ItemType="HyperSlab")", attribute("Dimensions", slab),
                 R"(><DataItem Format="XML" Dimensions="3 3">0 0 )", c, " 1 1 1 ", slab,
                 "</DataItem>", item(a), "</DataItem>"));
    }
  }
  xml << "</Grid>";
  return xml.str();
}

}  // namespace hdf5

#include <unistd.h>

#include <algorithm>

#include <weald/file.hpp>
#include <weald/tensor.hpp>

#include "commands.hpp"
#include "paraview/lagrange_arrays.hpp"
#include "stored/layout.hpp"

namespace fields {
namespace {

namespace fs = std::filesystem;

/// The plain arrays of an export, and where each comes from.
struct Contents {
  stored::Header header;
  std::vector<std::vector<stored::Component>> sources;
};

Contents contents_of(const Selection& selection, std::vector<std::string> names) {
  const stored::FieldFile& file = selection.file();
  const std::vector<stored::Array>& arrays = file.header().arrays;
  const bool takes_all = names.empty();
  for (std::size_t a = 1; takes_all && a < arrays.size(); ++a) names.push_back(arrays[a].name);
  names.insert(names.begin(), arrays[0].name);
  Contents contents{file.header(), {}};
  contents.header.elements = selection.count();
  contents.header.arrays.clear();
  for (const std::string& name : names) {
    if (std::ranges::count(contents.header.arrays, name, &stored::Array::name) > 0) continue;
    stored::Array& array = contents.header.arrays.emplace_back(stored::Array{name, {}});
    for (const auto [a, c] : contents.sources.emplace_back(components_of(file, name))) {
      array.components.push_back(arrays[a].components[c]);
      array.error =
          file.is_preview() && a > 0 && arrays[a].error > 0 ? stored::Box::far : arrays[a].error;
    }
  }
  return contents;
}

void write_plain(const Selection& selection, Contents contents, const fs::path& path) {
  stored::Header& header = contents.header;
  std::vector<stored::Block> blocks;
  for (int e = 0; e < selection.count(); ++e) {
    if (e == 0 || selection.elements()[e].block != selection.elements()[e - 1].block) {
      blocks.push_back({e, 0, {}, {}});
    }
    ++blocks.back().count;
  }
  header.blocks = static_cast<std::int64_t>(blocks.size());
  stored::number_columns(header);
  const std::vector<std::uint64_t> offsets = stored::lay_out(path, header);
  const weald::File file = weald::File::open_to_write(path);
  weald::Bytes records;
  std::vector<double> values;
  for (stored::Block& block : blocks) {
    const weald::Patch patch(header.dimension, header.degree, block.count);
    for (std::size_t a = 0; a < header.arrays.size(); ++a) {
      const int width = header.arrays[a].width();
      values.resize(width * patch.value_count);
      for (int c = 0; c < width; ++c) {
        for (int e = 0; e < block.count; ++e) {
          selection.read(static_cast<int>(block.first) + e, {contents.sources[a][c]},
                         &values[c * patch.value_count + e * patch.nodes()]);
        }
      }
      if (a == 0)
        block.box = stored::Box::around(width, values.data(), patch.value_count, patch.value_count);
      const weald::Bytes rows = block.add_plain(patch, width, values.data());
      file.write(offsets[a] + block.first * patch.nodes() * width * sizeof(double), rows);
    }
    block.append_record(&block - blocks.data(), records);
  }
  file.write(offsets.back(), records);
  file.sync();
}

void write_vtu(const Selection& selection, const Contents& contents, const fs::path& path) {
  const stored::Header& header = contents.header;
  const auto points = static_cast<int>(header.nodes());
  const weald::Matrix spacing =
      weald::interpolation(weald::gauss_lobatto(header.degree + 1).points,
                           weald::equally_spaced(header.degree + 1).points);
  weald::TensorProduct product;
  std::vector<double> nodal(points);
  std::vector<paraview::Array> arrays = paraview::cell_arrays(
      {header.dimension, header.degree}, [] { return std::int64_t{0}; },
      [](int /*cell*/, int point) { return point; });
  for (std::size_t a = 0; a < header.arrays.size(); ++a) {
    const stored::Array& array = header.arrays[a];
    const auto resample = [&, a](int cell, double* values) {
      for (const stored::Component& component : contents.sources[a]) {
        selection.read(cell, {component}, nodal.data());
        product.apply(header.dimension, spacing, nodal.data(), values);
        values += points;
      }
    };
    arrays.push_back(
        paraview::point_array(a == 0 ? paraview::Section::points : paraview::Section::point_data,
                              a == 0 ? "Points" : array.name, points, array.width(), resample));
    if (a == 0 || array.width() == 1 || array.components[0] == array.name + "_x") continue;
    for (const std::string& name : array.components) {
      arrays.back().component_names.push_back(name.substr(name.rfind('_') + 1));
    }
  }
  const paraview::GridFile grid(arrays, selection.count(), points, header.time);
  const weald::File file = weald::File::create(path);
  grid.write_frame(file);
  grid.write_cells(file, 0, selection.count());
  file.sync();
}

}  // namespace

void export_fields(const Selection& selection, const std::vector<std::string>& names,
                   const fs::path& path) {
  const auto refuse = [&](const auto&... reason) {
    throw weald::Error(weald::Fault::bad_input, path.string(), reason...);
  };
  const bool is_vtu = path.extension() == ".vtu";
  std::error_code ignored;
  if (!is_vtu && path.extension() != ".h5") refuse(" must end in .vtu, for ParaView, or in .h5.");
  if (fs::equivalent(path, selection.file().path(), ignored)) {
    refuse(" is the file to be read. Name another to write.");
  }
  if (fs::is_directory(path, ignored)) refuse(" is a folder. Name a file to write.");
  if (selection.count() == 0) {
    throw weald::Error(weald::Fault::bad_input, "No element of ", selection.file().path().string(),
                       " lies in this region. Give another, or leave it out.");
  }
  const Contents contents = contents_of(selection, names);
  if (path.has_parent_path()) weald::create_folder(path.parent_path());
  const fs::path draft = weald::draft_of(path);
  try {
    is_vtu ? write_vtu(selection, contents, draft) : write_plain(selection, contents, draft);
    weald::publish(draft, path);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace fields

#include "layout.hpp"

#include <weald/file.hpp>
#include <weald/suggest.hpp>

#include "h5.hpp"

namespace stored {
namespace {

/// HDF5 cannot close a file that it has failed to write. So such a failure is met beforehand, with
/// more bytes than its metadata take, and the size that the file will have.
void try_the_disk(const std::filesystem::path& path, const Header& header) {
  const weald::Bytes metadata(4096 + 1024 * header.arrays.size());
  std::uint64_t bytes = metadata.size() + header.blocks * Block::record_bytes(header.columns());
  for (const Array& array : header.arrays) {
    bytes += array.is_plain() ? header.elements * header.nodes() * array.width() * sizeof(double)
                              : array.bytes;
  }
  const weald::File file = weald::File::create(path);
  file.write(0, metadata);
  file.resize(bytes);
}

void describe_file(hid_t file, const Header& header) {
  h5::set(file, "format", std::string(format_name));
  h5::set(file, "v", std::int64_t{format_version});
  h5::set(file, "dimension", std::int64_t{header.dimension});
  h5::set(file, "degree", std::int64_t{header.degree});
  h5::set(file, "elements", header.elements);
  h5::set(file, "step", header.step);
  h5::set(file, "time", header.time);
  h5::set(file, "codec", header.arrays.back().codec);
  h5::set(file, "ratio", header.ratio());
  h5::set(file, "error", header.error());
}

void describe_array(hid_t dataset, const Array& array) {
  h5::set(dataset, "components", weald::join(array.components, " "));
  h5::set(dataset, "column", std::int64_t{array.column});
  h5::set(dataset, "codec", array.codec);
  h5::set(dataset, "ratio", array.ratio);
  h5::set(dataset, "error", array.error);
}

/// Properties that record no time of day, so that the same fields give the same bytes.
h5::Handle timeless(hid_t kind) {
  h5::Handle properties(H5Pcreate(kind));
  h5::check(H5Pset_obj_track_times(properties, false));
  return properties;
}

void create_groups_above(hid_t file, const std::string& path) {
  for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    const std::string name = path.substr(0, end);
    if (h5::has_link(file, name)) continue;
    h5::Handle(H5Gcreate2(file, name.c_str(), H5P_DEFAULT, timeless(H5P_GROUP_CREATE), H5P_DEFAULT))
        .close();
  }
}

std::vector<std::uint64_t> create_datasets(hid_t file, const Header& header) {
  const h5::Handle unfilled = timeless(H5P_DATASET_CREATE);
  h5::check(H5Pset_alloc_time(unfilled, H5D_ALLOC_TIME_EARLY));
  h5::check(H5Pset_fill_time(unfilled, H5D_FILL_TIME_NEVER));

  std::vector<std::uint64_t> offsets;
  const auto create = [&](const std::string& name, hid_t type, const h5::Shape& shape) {
    create_groups_above(file, name);
    h5::Handle dataset(H5Dcreate2(file, name.c_str(), type, h5::space_of(shape), H5P_DEFAULT,
                                  unfilled, H5P_DEFAULT));
    offsets.push_back(H5Dget_offset(dataset));
    return dataset;
  };
  for (std::size_t a = 0; a < header.arrays.size(); ++a) {
    const Array& array = header.arrays[a];
    const h5::Shape nodal{static_cast<hsize_t>(header.elements), header.nodes(),
                          array.components.size()};
    describe_array(array.is_plain() ? create(header.path_of(a), H5T_IEEE_F64LE, nodal)
                                    : create(header.path_of(a), H5T_STD_U8LE, {array.bytes}),
                   array);
  }
  create("/blocks", h5::block_type(header.columns()), {static_cast<hsize_t>(header.blocks)});
  return offsets;
}

}  // namespace

void number_columns(Header& header) {
  int column = 0;
  for (Array& array : header.arrays) {
    array.column = column;
    column += array.width();
  }
}

std::vector<std::uint64_t> lay_out(const std::filesystem::path& path, const Header& header) try {
  try_the_disk(path, header);
  h5::Handle file(
      H5Fcreate(path.c_str(), H5F_ACC_TRUNC, timeless(H5P_FILE_CREATE), h5::file_access()));
  describe_file(file, header);
  std::vector<std::uint64_t> offsets = create_datasets(file, header);
  file.close();
  return offsets;
} catch (const h5::Failure& failure) {
  throw weald::Error(weald::Fault::system, "cannot write ", path.string(), ": ", failure.what(),
                     ".");
}

}  // namespace stored

#include "field_file.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include <weald/suggest.hpp>

namespace stored {
namespace {

constexpr std::size_t most_bytes_cached = 64 << 20;
/// Of one component in a block. Far beyond what is written, it keeps a faulty file from taking all
/// memory.
constexpr std::size_t most_values = 1 << 22;
constexpr std::size_t most_components = 1000;

std::vector<std::string> default_components(const std::string& name, std::size_t count) {
  if (count == 1) return {name};
  std::vector<std::string> names(count);
  for (std::size_t c = 0; c < count; ++c) {
    names[c] = count <= 3 ? weald::concat(name, '_', "xyz"[c]) : weald::concat(name, '_', c);
  }
  return names;
}

}  // namespace

FieldFile::FieldFile(std::filesystem::path path, Codecs codecs, bool is_preview)
    : path_(std::move(path)), codecs_(std::move(codecs)), is_preview_(is_preview) {
  try {
    open();
    read_header();
    h5::has_link(file_, "blocks") ? read_blocks() : make_blocks();
  } catch (const h5::Failure& failure) {
    refuse_damage(failure.what());
  }
}

void FieldFile::refuse_damage(const std::string& what) const {
  refuse(" is damaged: ", what, ". Copy it again from its source, or use another.");
}

void FieldFile::open() {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path_, failure);
  if (failure) refuse(": ", failure.message(), ".");
  if (!std::filesystem::is_regular_file(status)) {
    refuse(" is not a file. Name one such as fields/hdf5-0000000100.h5.");
  }
  const h5::Handle access = h5::file_access();
  if (h5::check(H5Fis_hdf5(path_.c_str())) == 0) {
    refuse(" is no HDF5 file, or its start is damaged. Name a file of the output hdf5.");
  }
  file_ = h5::Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access));
}

void FieldFile::read_header() {
  std::int64_t version = format_version;
  h5::get(file_, "v", version);
  if (version > format_version) {
    refuse(" has format version ", version, ", and this weald reads up to ", format_version,
           ". Use a newer weald.");
  }
  h5::get(file_, "step", header_.step);
  h5::get(file_, "time", header_.time);

  const bool has_code = h5::has_link(file_, "encoded");
  std::int64_t dimension = 0;
  std::int64_t degree = 1;
  if (h5::has_link(file_, "coordinates")) {
    const h5::Shape shape = h5::shape_of(h5::Handle(H5Dopen2(file_, "coordinates", H5P_DEFAULT)));
    if (shape.size() != 3) refuse(": /coordinates must be shaped [element, node, direction].");
    header_.elements = static_cast<std::int64_t>(shape[0]);
    dimension = static_cast<std::int64_t>(std::min<hsize_t>(shape[2], 4));
    while (degree < weald::max_degree &&
           static_cast<hsize_t>(weald::power(degree + 1, dimension)) < shape[1]) {
      ++degree;
    }
  } else if (has_code) {
    h5::get(file_, "dimension", dimension);
    h5::get(file_, "degree", degree);
    h5::get(file_, "elements", header_.elements);
  } else {
    refuse(" is no field file: it has no /coordinates. Name a file of the output hdf5.");
  }
  if (dimension < 2 || dimension > 3 || degree < 1 || degree > weald::max_degree ||
      header_.elements < 1) {
    refuse(" must have elements in 2D or 3D, of a degree from 1 to ", weald::max_degree, ".");
  }
  header_.dimension = static_cast<int>(dimension);
  header_.degree = static_cast<int>(degree);

  add_array(h5::has_link(file_, "coordinates") ? "/coordinates" : "/encoded/coordinates",
            "coordinates");
  if (header_.arrays[0].width() != dimension) refuse_damage("its coordinates lack a direction");
  std::vector<std::pair<std::int64_t, std::string>> fields;
  for (const std::string group : {"/fields", "/encoded/fields"}) {
    if ((group != "/fields" && !has_code) || !h5::has_link(file_, group)) continue;
    for (const std::string& name :
         h5::links_in(h5::Handle(H5Gopen2(file_, group.c_str(), H5P_DEFAULT)))) {
      auto& [column, path] = fields.emplace_back(INT64_MAX, group + '/' + name);
      h5::get(h5::Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT)), "column", column);
    }
  }
  std::sort(fields.begin(), fields.end());
  for (const auto& [column, path] : fields) add_array(path, path.substr(path.rfind('/') + 1));
}

void FieldFile::add_array(const std::string& path, const std::string& name) {
  const h5::Handle& dataset = datasets_.emplace_back(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  if (!h5::lies_in(file_, dataset))
    refuse(": ", path, " is kept in another file. Copy it into this one.");
  const h5::Shape shape = h5::shape_of(dataset);
  Array& array = header_.arrays.emplace_back();
  std::string names;
  std::int64_t column = -1;
  array.name = name;
  h5::get(dataset, "components", names);
  h5::get(dataset, "column", column);
  h5::get(dataset, "codec", array.codec);
  h5::get(dataset, "ratio", array.ratio);
  h5::get(dataset, "error", array.error);
  std::istringstream words(names);
  array.components.assign(std::istream_iterator<std::string>(words), {});
  array.column = static_cast<int>(std::clamp<std::int64_t>(column, -1, INT32_MAX / 2));
  if (!array.is_plain()) {
    if (shape.size() != 1 || array.components.empty() || column < 0 ||
        !h5::has_link(file_, "blocks")) {
      refuse_damage("the code " + path + " is not described");
    }
    array.bytes = shape[0];
    return;
  }
  if (shape.size() != 3 || shape[0] != static_cast<hsize_t>(header_.elements) ||
      shape[1] != header_.nodes() || shape[2] < 1 || shape[2] > most_components) {
    refuse(": ", path, " must be shaped [element, node, component], with ", header_.elements,
           " elements of (degree + 1)^", header_.dimension, " nodes.");
  }
  if (array.components.size() != shape[2]) array.components = default_components(name, shape[2]);
}

void FieldFile::read_blocks() {
  const h5::Handle dataset(H5Dopen2(file_, "blocks", H5P_DEFAULT));
  const h5::Shape shape = h5::shape_of(dataset);
  // A field may have been deleted, so the rows tell how many columns there are.
  const std::size_t bytes = H5Tget_size(h5::Handle(H5Dget_type(dataset)));
  const auto columns = static_cast<int>((bytes - Block::record_bytes(0)) / sizeof(Chunk));
  if (shape.size() != 1 || bytes <= Block::record_bytes(0) ||
      bytes != Block::record_bytes(columns) ||
      shape[0] > std::filesystem::file_size(path_) / bytes) {
    refuse_damage("/blocks has the wrong shape");
  }
  weald::Bytes records(shape[0] * bytes);
  h5::check(
      H5Dread(dataset, h5::block_type(columns), H5S_ALL, H5S_ALL, H5P_DEFAULT, records.data()));
  header_.blocks = static_cast<std::int64_t>(shape[0]);
  blocks_.resize(shape[0]);
  std::int64_t next = 0;
  for (std::int64_t b = 0; b < header_.blocks; ++b) {
    Block& block = blocks_[b];
    if (!block.read_record(b, columns, &records[b * bytes]) || block.first != next ||
        block.count < 1 || static_cast<std::size_t>(block.count) > most_values / header_.nodes()) {
      refuse_damage(weald::concat("row ", b, " of /blocks does not match its checksum"));
    }
    next += block.count;
  }
  if (next != header_.elements) refuse_damage("its blocks do not make up its elements");

  for (const Array& array : header_.arrays) {
    std::vector<std::uint64_t>& starts = starts_.emplace_back(1, 0);
    if (array.column >= 0 && array.column + array.width() > columns) {
      refuse_damage("/blocks lacks " + array.name);
    }
    if (array.is_plain()) continue;
    for (const Block& block : blocks_) {
      starts.push_back(starts.back());
      for (int c = 0; c < array.width(); ++c) starts.back() += block.chunks[array.column + c].bytes;
    }
    if (starts.back() != array.bytes)
      refuse_damage("the code of " + array.name + " has the wrong length");
  }
}

// For a plain file that another program has written, or changed.
void FieldFile::make_blocks() {
  for (Array& array : header_.arrays) array.column = -1;
  const auto most = static_cast<std::int64_t>((1 << 15) / header_.nodes());
  for (std::int64_t first = 0; first < header_.elements; first += most) {
    blocks_.push_back({first, std::min(most, header_.elements - first), {{}, {}}, {}});
    for (int i = 0; i < header_.dimension; ++i) {
      const Values along = values(blocks_.size() - 1, {0, i});
      if (!std::all_of(along->begin(), along->end(), [](double it) { return std::isfinite(it); })) {
        refuse(": /coordinates has a NaN or an infinity.");
      }
      const Box range = Box::around(1, along->data(), along->size(), 0);
      blocks_.back().box.low[i] = range.low[0];
      blocks_.back().box.high[i] = range.high[0];
    }
  }
  header_.blocks = static_cast<std::int64_t>(blocks_.size());
}

std::vector<Component> FieldFile::components_of(const std::string& name) const {
  std::vector<std::string> known;
  std::vector<Component> found;
  for (std::size_t a = 1; a < header_.arrays.size() && found.empty(); ++a) {
    const Array& array = header_.arrays[a];
    known.push_back(array.name);
    for (int c = 0; c < array.width(); ++c) {
      if (array.width() > 1) known.push_back(array.components[c]);
      if (name == array.name || name == array.components[c]) found.push_back({a, c});
    }
  }
  if (found.empty()) refuse(" has no field \"", name, "\".", weald::suggestion(name, known));
  return found;
}

FieldFile::Values FieldFile::values(std::size_t block, Component component) try {
  const auto cached = cached_.find({block, {component.array, component.index}});
  if (cached != cached_.end()) {
    cache_.splice(cache_.begin(), cache_, cached->second);
    return cached->second->second;
  }
  return header_.arrays[component.array].is_plain() ? read_plain(block, component)
                                                    : decode(block, component);
} catch (const h5::Failure& failure) {
  refuse_damage(failure.what());
}

void FieldFile::coordinates(std::size_t block, std::size_t element, double* nodes) {
  const std::size_t count = header_.nodes();
  for (int i = 0; i < header_.dimension; ++i) {
    std::copy_n(values(block, {0, i})->data() + element * count, count, nodes + i * count);
  }
}

std::string FieldFile::place_of(std::size_t block, Component component) const {
  return weald::concat(header_.arrays[component.array].components[component.index], " in block ",
                       block);
}

FieldFile::Values FieldFile::read_plain(std::size_t b, Component wanted) {
  const Block& block = blocks_[b];
  const Array& array = header_.arrays[wanted.array];
  const weald::Patch patch(header_.dimension, header_.degree, block.count);
  const h5::Rows rows(datasets_[wanted.array], block.first, block.count);
  std::vector<double> tuples(patch.value_count * array.width());
  h5::check(H5Dread(datasets_[wanted.array], H5T_NATIVE_DOUBLE, rows.in_memory, rows.in_file,
                    H5P_DEFAULT, tuples.data()));
  Values result;
  for (int c = 0; c < array.width(); ++c) {
    std::vector<double> values(patch.value_count);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = tuples[i * array.width() + c];
    if (array.column >= 0 && checksum_of(weald::Coder::copy_of(patch, values.data()).bytes) !=
                                 block.chunks[array.column + c].checksum) {
      refuse(" is damaged: ", place_of(b, {wanted.array, c}), " does not match its checksum. ",
             "If you have changed its values on purpose, delete its dataset /blocks.");
    }
    const Values kept = keep(b, {wanted.array, c}, std::move(values));
    if (c == wanted.index) result = kept;
  }
  return result;
}

FieldFile::Values FieldFile::decode(std::size_t b, Component component) {
  const Array& array = header_.arrays[component.array];
  const weald::Patch patch(header_.dimension, header_.degree, blocks_[b].count);
  const Chunk* chunks = &blocks_[b].chunks[array.column];
  const Chunk& chunk = chunks[component.index];
  if (chunk.bytes == 0 || chunk.bytes > patch.bytes() || chunk.coarse_bytes >= patch.bytes() ||
      chunk.coarse_bytes > chunk.bytes) {
    refuse_damage(place_of(b, component) + " has the wrong length");
  }
  std::uint64_t start = starts_[component.array][b];
  for (int c = 0; c < component.index; ++c) start += chunks[c].bytes;
  const bool is_coarse = is_preview_ && component.array > 0 && chunk.coarse_bytes > 0;
  weald::Bytes code(is_coarse ? chunk.coarse_bytes : chunk.bytes);
  const h5::Rows rows(datasets_[component.array], start, code.size());
  h5::check(H5Dread(datasets_[component.array], H5T_NATIVE_UINT8, rows.in_memory, rows.in_file,
                    H5P_DEFAULT, code.data()));
  if (checksum_of(code) != (is_coarse ? chunk.coarse_checksum : chunk.checksum)) {
    refuse_damage(place_of(b, component) + " does not match its checksum");
  }

  auto coder = coders_.find(array.codec);
  std::vector<double> values(patch.value_count);
  try {
    if (coder == coders_.end()) coder = coders_.emplace(array.codec, codecs_(array.codec)).first;
    coder->second.decode(patch, {code, chunk.coarse_bytes}, is_coarse, values.data());
  } catch (const weald::Error& error) {
    if (coder == coders_.end() || error.fault() != weald::Fault::bad_input) throw;
    refuse_damage(weald::concat("for ", place_of(b, component), ", ", error.what()));
  }
  return keep(b, component, std::move(values));
}

FieldFile::Values FieldFile::keep(std::size_t block, Component component,
                                  std::vector<double> values) {
  const Key key{block, {component.array, component.index}};
  if (const auto cached = cached_.find(key); cached != cached_.end()) return cached->second->second;
  while (cached_bytes_ > most_bytes_cached) {
    cached_bytes_ -= cache_.back().second->size() * sizeof(double);
    cached_.erase(cache_.back().first);
    cache_.pop_back();
  }
  cached_bytes_ += values.size() * sizeof(double);
  cache_.emplace_front(key, std::make_shared<const std::vector<double>>(std::move(values)));
  cached_[key] = cache_.begin();
  return cache_.front().second;
}

}  // namespace stored

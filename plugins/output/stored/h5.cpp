#include "h5.hpp"

#include <array>

#include "format.hpp"

namespace stored::h5 {
namespace {

void set_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

/// It is not valid if there is no such attribute.
Handle attribute_of(hid_t object, const char* name) {
  if (check(H5Aexists(object, name)) == 0) return {};
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw Failure(weald::concat("the attribute \"", name, "\" is not one value"));
  }
  return attribute;
}

void get_number(hid_t object, const char* name, hid_t type, void* value) {
  const Handle attribute = attribute_of(object, name);
  if (attribute >= 0) check(H5Aread(attribute, type, value));
}

}  // namespace

void fail() {
  std::string reason;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
  // A failure of the system comes with a long dump, which has its message in quotes.
  const std::string opening = "error message = '";
  if (const std::size_t start = reason.find(opening); start != std::string::npos) {
    reason.erase(0, start + opening.size());
    reason.resize(std::min(reason.find('\''), reason.size()));
  }
  throw Failure(reason.empty() ? "HDF5 gives no reason" : reason);
}

Handle file_access() {
  H5dont_atexit();  // HDF5 would crash there, on a file that it has failed to close.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  return access;
}

Handle space_of(const Shape& shape) {
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Shape shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Shape shape(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

Handle block_type(int columns) {
  const std::array<hsize_t, 1> point{3};
  const std::array<hsize_t, 2> chunks{static_cast<hsize_t>(columns), 4};
  Handle type(H5Tcreate(H5T_COMPOUND, Block::record_bytes(columns)));
  std::size_t offset = 0;
  const auto add = [&](const char* name, hid_t member) {
    check(H5Tinsert(type, name, offset, member));
    offset += H5Tget_size(member);
  };
  add("first", H5T_STD_I64LE);
  add("count", H5T_STD_I64LE);
  add("low", Handle(H5Tarray_create2(H5T_IEEE_F64LE, 1, point.data())));
  add("high", Handle(H5Tarray_create2(H5T_IEEE_F64LE, 1, point.data())));
  add("chunks", Handle(H5Tarray_create2(H5T_STD_U32LE, 2, chunks.data())));
  add("checksum", H5T_STD_U64LE);
  return type;
}

Rows::Rows(hid_t dataset, hsize_t first, hsize_t count) : in_file(H5Dget_space(dataset)) {
  Shape shape = shape_of(dataset);
  Shape start(shape.size());
  start.at(0) = first;
  shape[0] = count;
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  in_memory = space_of(shape);
}

bool lies_in(hid_t file, hid_t dataset) {
  const Handle storage(H5Dget_create_plist(dataset));
  return Handle(H5Iget_file_id(dataset)) == file && H5Pget_layout(storage) != H5D_VIRTUAL &&
         H5Pget_external_count(storage) == 0;
}

bool has_link(hid_t group, const std::string& name) {
  return check(H5Lexists(group, name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> links_in(hid_t group) {
  std::vector<std::string> names;
  const auto keep = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, keep, &names));
  return names;
}

void set(hid_t object, const char* name, std::int64_t value) {
  set_attribute(object, name, H5T_NATIVE_INT64, &value);
}

void set(hid_t object, const char* name, double value) {
  set_attribute(object, name, H5T_NATIVE_DOUBLE, &value);
}

// Text of a fixed length stands in the object's header, under its checksum.
void set(hid_t object, const char* name, const std::string& value) {
  const Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, value.size() + 1));
  set_attribute(object, name, type, value.c_str());
}

void get(hid_t object, const char* name, std::int64_t& value) {
  get_number(object, name, H5T_NATIVE_INT64, &value);
}

void get(hid_t object, const char* name, double& value) {
  get_number(object, name, H5T_NATIVE_DOUBLE, &value);
}

void get(hid_t object, const char* name, std::string& value) {
  const Handle attribute = attribute_of(object, name);
  if (attribute < 0) return;
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING) {
    throw Failure(weald::concat("the attribute \"", name, "\" is not text"));
  }
  if (check(H5Tis_variable_str(type)) > 0) {
    char* text = nullptr;
    check(H5Aread(attribute, type, static_cast<void*>(&text)));
    value = text != nullptr ? text : "";
    H5free_memory(text);
    return;
  }
  std::vector<char> text(H5Tget_size(type) + 1);
  check(H5Aread(attribute, type, text.data()));
  value = text.data();
}

}  // namespace stored::h5

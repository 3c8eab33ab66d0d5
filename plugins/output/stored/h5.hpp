// HDF5's handles with one owner each, and its failures as exceptions.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace stored::h5 {

/// It has HDF5's innermost reason. The caller knows the file, and whose fault it is.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

[[noreturn]] void fail();

template <class Result>
Result check(Result result) {
  if (result < 0) fail();
  return result;
}

class Handle {
public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  /// For a file that was written, since that may fail.
  void close() { check(H5Idec_ref(std::exchange(id_, -1))); }
  operator hid_t() const { return id_; }

private:
  hid_t id_ = -1;
};

/// Call it first. It has no locks, which many cluster file systems lack, and it gives new files the
/// layout of HDF5 1.8, whose metadata have checksums.
Handle file_access();

using Shape = std::vector<hsize_t>;

Handle space_of(const Shape& shape);
Shape shape_of(hid_t dataset);
/// The type of a row of /blocks.
Handle block_type(int columns);

/// Some rows of a dataset: their place in the file, and in memory.
struct Rows {
  Rows(hid_t dataset, hsize_t first, hsize_t count);

  Handle in_file, in_memory;
};

/// HDF5 can refer to other files, which a case that is confined to its folder must not reach.
bool lies_in(hid_t file, hid_t dataset);
bool has_link(hid_t group, const std::string& name);
std::vector<std::string> links_in(hid_t group);

void set(hid_t object, const char* name, std::int64_t value);
void set(hid_t object, const char* name, double value);
void set(hid_t object, const char* name, const std::string& value);

/// Each leaves `value` as it is if there is no such attribute.
void get(hid_t object, const char* name, std::int64_t& value);
void get(hid_t object, const char* name, double& value);
void get(hid_t object, const char* name, std::string& value);

}  // namespace stored::h5

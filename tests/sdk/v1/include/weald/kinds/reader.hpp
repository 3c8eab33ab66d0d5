#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <weald/plugin.hpp>

namespace weald {

/// Gives the fields of a file at any points, for `initial: {from: FILE}`. Constructed from
/// (const Options&, const Context&). No call is collective.
class Reader : public Plugin {
public:
  struct Contents {
    int dimension = 0;
    std::vector<std::string> components;  ///< such as "velocity_x"
  };

  /// Called once, and first.
  virtual Contents open(const std::filesystem::path& path) = 0;
  /// The points lie close together. Returns the first that is outside the mesh, or else their
  /// count.
  virtual std::size_t locate(Span<const Point> points) = 0;
  /// At those points or, if `is_nearest`, at the stored node that is nearest to each.
  virtual void read(std::size_t component, bool is_nearest, double* values) = 0;

  static constexpr const char* kind = "reader";

  static weald_reader_calls calls() {
    using detail::with;
    auto calls = detail::blank<weald_reader_calls>();
    calls.open = [](void* self, const char* path, weald_contents* contents) {
      return with<Reader>(self, [&](Reader& it) {
        it.contents_ = it.open(path);
        for (const std::string& name : it.contents_.components) it.names_.push_back(name.c_str());
        contents->dimension = it.contents_.dimension;
        contents->component_count = it.names_.size();
        contents->components = it.names_.data();
      });
    };
    calls.locate = [](void* self, std::size_t count, const double* points, std::size_t* outside) {
      return with<Reader>(self, [&](Reader& it) {
        *outside = it.locate({reinterpret_cast<const Point*>(points), count});
      });
    };
    calls.read = [](void* self, std::size_t component, std::int32_t is_nearest, double* values) {
      return with<Reader>(self, [&](Reader& it) { it.read(component, is_nearest != 0, values); });
    };
    return calls;
  }

private:
  Contents contents_;
  std::vector<const char*> names_;
};

}  // namespace weald

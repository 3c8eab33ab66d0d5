// What the values of a case are validated against.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "case/catalog.hpp"
#include "case/parameters.hpp"
#include "case/value.hpp"

namespace weald::engine {

struct MeshFacts {
  std::size_t dimension = 0;
  std::vector<std::string> boundary_names;
};

class Context {
public:
  /// `folder` is the absolute path of the one that holds the case file.
  Context(const Catalog& catalog, std::filesystem::path folder, PluginParser& plugin_parser)
      : catalog_(catalog), folder_(std::move(folder)), plugin_parser_(plugin_parser) {}

  const Catalog& catalog() const { return catalog_; }
  const std::filesystem::path& folder() const { return folder_; }
  const Parameters& parameters() const { return parameters_; }
  void set_parameters(Parameters parameters) { parameters_ = std::move(parameters); }

  /// Null until the mesh is known.
  const MeshFacts* mesh() const { return mesh_ ? &*mesh_ : nullptr; }
  void set_mesh(MeshFacts mesh) { mesh_ = std::move(mesh); }

  bool is_confined() const { return is_confined_; }
  void confine() { is_confined_ = true; }

  PluginParser& plugin_parser() const { return plugin_parser_; }

private:
  const Catalog& catalog_;
  std::filesystem::path folder_;
  PluginParser& plugin_parser_;
  Parameters parameters_;
  std::optional<MeshFacts> mesh_;
  bool is_confined_ = false;
};

}  // namespace weald::engine

// The plugins at hand, found from their manifests without loading any.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "case/declaration.hpp"

namespace weald::engine {

/// The version of the C boundary that a plugin was built for.
struct Interface {
  int version = 0;
  int revision = 0;

  bool is_served() const;
  /// If it is not: "was built for ...", and a sentence on what to do.
  std::string mismatch() const;
  std::string remedy() const;
};

struct PluginInfo {
  std::string kind;
  std::string name;
  std::filesystem::path library;  ///< absolute
  Interface abi;
  std::string missing;  ///< for a plugin left out of the build: the package that it needs
  bool default_of_kind = false;
  std::string schema;   ///< JSON: its summary, its options, and those common to its kind
  Declaration options;  ///< the same, as read
};

/// Those on the command line, then those of WEALD_PLUGIN_PATH, then the built-in ones.
std::vector<std::filesystem::path> plugin_folders(const std::vector<std::string>& named);

class Catalog {
public:
  /// Reads each `*.weald.json` in `folders`. Of two plugins of one kind and name, that of the
  /// earlier folder wins. A broken manifest matters only to a case that asks for an unknown plugin.
  explicit Catalog(const std::vector<std::filesystem::path>& folders);

  /// Names match whatever their case, and with `_` for `-`. Throws bad input that says what to do
  /// if there is no such plugin, or if it cannot be loaded.
  const PluginInfo& at(std::string_view kind, std::string_view name) const;
  /// The plugin that declares itself the default of `kind`, or null.
  const PluginInfo* default_of(std::string_view kind) const;
  /// The plugins of `kind` that were built, by name.
  std::vector<const PluginInfo*> of_kind(std::string_view kind) const;
  std::vector<std::string> names(std::string_view kind) const;

  /// A list of `{kind, name, summary, options}`, for `weald plugins --json`.
  nlohmann::ordered_json listing() const;

private:
  void add(PluginInfo plugin);
  const PluginInfo* find(std::string_view kind, std::string_view name) const;
  std::string unusable_files(std::string_view name) const;
  [[noreturn]] void fail_unknown(std::string_view kind, std::string_view name) const;

  std::vector<PluginInfo> plugins_;  // in the order of their folders
  std::vector<std::filesystem::path> broken_manifests_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace weald::engine

#include "case/catalog.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include <nlohmann/json.hpp>

#include <weald/abi/api.h>
#include <weald/error.hpp>
#include <weald/suggest.hpp>

#include "case/case_declaration.hpp"
#include "case/limits.hpp"
#include "case/location.hpp"

namespace weald::engine {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int manifest_version = 1;

/// Sorted, so that every rank makes the same catalog.
std::vector<fs::path> files_in(const fs::path& folder, std::string_view ending) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    if (file->path().string().ends_with(ending)) files.push_back(file->path());
  }
  std::ranges::sort(files);
  return files;
}

Json parse_manifest(const fs::path& path) {
  // `file_size` also throws for a pipe, whose opening would wait for ever.
  if (fs::file_size(path) > limits::file_bytes) throw Error(Fault::bad_input, "It is too large.");
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (std::cmp_greater(depth, limits::nesting)) throw Error(Fault::bad_input, "It is too deep.");
    return true;
  };
  std::ifstream file(path);
  return Json::parse(file, limit_depth);
}

/// Throws a `std::exception` if the manifest is broken.
PluginInfo read_manifest(const fs::path& path) {
  const Json manifest = parse_manifest(path);
  PluginInfo plugin;
  manifest.at("kind").get_to(plugin.kind);
  manifest.at("name").get_to(plugin.name);
  plugin.missing = manifest.value("missing", "");
  if (!plugin.missing.empty()) return plugin;

  plugin.abi = {manifest.at("abi").get<int>(), manifest.value("revision", 0)};
  // Its options may be of types that this weald does not know.
  if (!plugin.abi.is_served()) return plugin;
  if (manifest.at("v") != manifest_version) throw Error(Fault::bad_input, "Unknown version.");
  plugin.library = fs::absolute(path.parent_path() / manifest.at("library").get<std::string>());

  Json schema = manifest.at("schema");
  plugin.default_of_kind = schema.value("default_of_kind", false);
  // Where a plugin declares a common option itself, its own declaration stands.
  const Json common = Json::parse(common_schema(plugin.kind));
  for (const auto& [key, option] : common.at("options").items()) {
    schema.at("options").emplace(key, Json(option));
  }
  plugin.schema = schema.dump();
  plugin.options = read_declaration(plugin.schema);
  return plugin;
}

}  // namespace

bool Interface::is_served() const {
  return version == WEALD_ABI_VERSION && revision <= WEALD_ABI_REVISION;
}

std::string Interface::mismatch() const {
  return concat("was built for version ", version, ".", revision,
                " of the plugin interface (ABI), but this weald has version ", WEALD_ABI_VERSION,
                ".", WEALD_ABI_REVISION);
}

std::string Interface::remedy() const {
  return version < WEALD_ABI_VERSION
             ? "Build the plugin again with this weald."
             : "Use a newer weald, or build the plugin again with this one.";
}

std::vector<std::filesystem::path> plugin_folders(const std::vector<std::string>& named) {
  std::vector<std::filesystem::path> folders(named.begin(), named.end());
  const char* variable = std::getenv("WEALD_PLUGIN_PATH");
  std::istringstream list(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  folders.push_back(prefix / "lib" / "weald" / "plugins");
  return folders;
}

Catalog::Catalog(const std::vector<fs::path>& folders) : folders_(folders) {
  for (const fs::path& folder : folders) {
    for (const fs::path& manifest : files_in(folder, ".weald.json")) {
      try {
        add(read_manifest(manifest));
      } catch (const std::exception&) {
        broken_manifests_.push_back(manifest);
      }
    }
  }
}

void Catalog::add(PluginInfo plugin) {
  const PluginInfo* earlier = find(plugin.kind, plugin.name);
  if (earlier == nullptr) {
    plugins_.push_back(std::move(plugin));
  } else if (!earlier->missing.empty()) {
    plugins_[static_cast<std::size_t>(earlier - plugins_.data())] = std::move(plugin);
  }
}

const PluginInfo* Catalog::find(std::string_view kind, std::string_view name) const {
  const std::string folded = folded_name(name);
  const auto found = std::ranges::find_if(plugins_, [&](const PluginInfo& plugin) {
    return plugin.kind == kind && folded_name(plugin.name) == folded;
  });
  return found == plugins_.end() ? nullptr : &*found;
}

const PluginInfo& Catalog::at(std::string_view kind, std::string_view name) const {
  const PluginInfo* plugin = find(kind, name);
  if (plugin == nullptr) fail_unknown(kind, name);

  const std::string subject = concat("The ", kind, " ", in_quotes(plugin->name));
  if (!plugin->missing.empty()) {
    throw Error(Fault::bad_input, subject, " was left out of this build. Install ", plugin->missing,
                " and build weald again, or choose another ", kind, ".");
  }
  if (!plugin->abi.is_served()) {
    throw Error(Fault::bad_input, subject, " ", plugin->abi.mismatch(), ". ", plugin->abi.remedy());
  }
  if (std::error_code error; !fs::is_regular_file(plugin->library, error)) {
    throw Error(Fault::bad_input, subject, " has lost its library, ", plugin->library,
                ". Build it again.");
  }
  return *plugin;
}

void Catalog::fail_unknown(std::string_view kind, std::string_view name) const {
  std::string message = concat("There is no ", kind, " ", in_quotes(name), ".");
  for (const std::string_view other : plugin_kinds) {
    if (find(other, name) != nullptr)
      message += concat(" A plugin of the kind ", other, " has that name.");
  }
  message += suggestion(name, names(kind));
  message += " For a plugin of your own, give its folder with --plugin-path.";
  throw Error(Fault::bad_input, message, unusable_files(name));
}

/// Sentences on the files that may have been meant to give the plugin `name`.
std::string Catalog::unusable_files(std::string_view name) const {
  const auto is_namesake = [&](const fs::path& path) {
    return folded_name(path.filename().string()).find(folded_name(name)) != std::string::npos;
  };
  const auto unreadable = [](const fs::path& manifest) {
    return concat(" The manifest ", manifest, " could not be read. Build its plugin again.");
  };
  const auto namesake = std::ranges::find_if(broken_manifests_, is_namesake);
  if (namesake != broken_manifests_.end()) return unreadable(*namesake);
  for (const fs::path& folder : folders_) {
    for (const fs::path& library : files_in(folder, ".so")) {
      const bool is_listed = std::ranges::any_of(plugins_, [&](const PluginInfo& plugin) {
        return plugin.library.filename() == library.filename();
      });
      if (is_listed || !is_namesake(library)) continue;
      return concat(" The library ", library, " has no manifest beside it. Build it with ",
                    "weald_add_plugin, and keep the .weald.json file with it.");
    }
  }
  return broken_manifests_.empty() ? "" : unreadable(broken_manifests_[0]);
}

const PluginInfo* Catalog::default_of(std::string_view kind) const {
  const auto found = std::ranges::find_if(plugins_, [&](const PluginInfo& plugin) {
    return plugin.kind == kind && plugin.default_of_kind;
  });
  return found == plugins_.end() ? nullptr : &*found;
}

std::vector<const PluginInfo*> Catalog::of_kind(std::string_view kind) const {
  std::vector<const PluginInfo*> found;
  for (const PluginInfo& plugin : plugins_) {
    if (plugin.kind == kind && plugin.missing.empty() && plugin.abi.is_served())
      found.push_back(&plugin);
  }
  std::ranges::sort(found, {}, &PluginInfo::name);
  return found;
}

std::vector<std::string> Catalog::names(std::string_view kind) const {
  std::vector<std::string> found;
  for (const PluginInfo* plugin : of_kind(kind)) found.push_back(plugin->name);
  return found;
}

Json Catalog::listing() const {
  Json listed = Json::array();
  for (const std::string_view kind : plugin_kinds) {
    for (const PluginInfo* plugin : of_kind(kind)) {
      listed.push_back({{"kind", plugin->kind},
                        {"name", plugin->name},
                        {"summary", plugin->options.description},
                        {"options", Json::parse(plugin->schema).at("options")}});
    }
  }
  return listed;
}

}  // namespace weald::engine

// weald-manifest LIBRARY MANIFEST: writes what a plugin says of itself, so that the engine can
// list it and validate its options without loading it.

#include <dlfcn.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>

#include <nlohmann/json.hpp>

#include <weald/abi/api.h>

namespace {

nlohmann::ordered_json describe(const std::filesystem::path& library) {
  // Never closed: some libraries do not survive being unloaded.
  void* handle = dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  auto* entry = reinterpret_cast<weald_entry*>(dlsym(handle, WEALD_ENTRY_NAME));
  if (entry == nullptr) {
    throw std::runtime_error(
        "it holds no plugin. End its source with WEALD_PLUGIN(Class, \"name\").");
  }
  const weald_plugin* offered = entry(nullptr);
  if (offered == nullptr) throw std::runtime_error("its " WEALD_ENTRY_NAME " returns null.");
  const weald_plugin& plugin = *offered;
  if (plugin.abi_version != WEALD_ABI_VERSION) {
    throw std::runtime_error("it is built for version " + std::to_string(plugin.abi_version) +
                             " of the plugin interface. Use the headers of this weald.");
  }
  if (plugin.kind == nullptr || plugin.name == nullptr || plugin.describe == nullptr) {
    throw std::runtime_error("its weald_plugin lacks a kind, a name or describe().");
  }
  const char* schema = plugin.describe();
  if (schema == nullptr) {
    throw std::runtime_error("its describe() threw. Is an option declared twice?");
  }
  return {{"v", 1},
          {"abi", plugin.abi_version},
          {"revision", plugin.abi_revision},
          {"kind", plugin.kind},
          {"name", plugin.name},
          {"library", library.filename().string()},
          {"schema", nlohmann::ordered_json::parse(schema)}};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) {
    std::cerr << "usage: weald-manifest LIBRARY MANIFEST\n";
    return 2;
  }
  try {
    const std::string text = describe(arguments[1]).dump(2);
    std::ofstream file(arguments[2]);
    file << text << '\n' << std::flush;
    if (!file) throw std::runtime_error("its manifest cannot be written.");
  } catch (const std::exception& error) {
    std::cerr << arguments[1] << ": " << error.what() << '\n';
    return 1;
  }
}

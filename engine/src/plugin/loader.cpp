#include "plugin/loader.hpp"

#include <dlfcn.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string_view>

#include "plugin/boundary.hpp"
#include "plugin/host.hpp"

namespace weald::engine {
namespace {

/// Why a library cannot serve, and what to do.
struct Unfit {
  std::string reason;
  std::string remedy = "Build the plugin again with this weald.";
};

struct LoadedPlugin {
  weald_plugin plugin;
  std::shared_ptr<const void> calls;
};

/// The file that has the MPI which `library` is linked to, or empty. Tools that wrap MPI's calls
/// leave those of the profiling interface alone.
std::filesystem::path mpi_of(void* library) {
  const void* symbol = dlsym(library, "PMPI_Comm_rank");
  Dl_info place{};
  return symbol != nullptr && dladdr(symbol, &place) != 0 ? place.dli_fname : "";
}

/// Never closed: Trilinos, among others, does not survive being unloaded.
void* open_library(const std::filesystem::path& path) {
  const std::filesystem::path ours = mpi_of(RTLD_DEFAULT);
  const std::string remedy =
      concat("Build the plugin with the MPI of this weald, ", ours.string(), ".");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string cause = dlerror();
    if (cause.starts_with("libmpi") || cause.find("MPI_") != std::string::npos ||
        cause.find("ompi_") != std::string::npos) {
      throw Unfit{"it was built for another MPI (" + cause + ")", remedy};
    }
    throw Unfit{cause};
  }
  // Its calls would reach our MPI, with handles and constants that mean something else there.
  if (const std::filesystem::path its = mpi_of(library); !its.empty() && its != ours) {
    throw Unfit{"it was built for another MPI, " + its.string(), remedy};
  }
  return library;
}

template <class Table>
Table widened(const Table* table, std::string_view name) {
  if (table == nullptr || table->size == 0) throw Unfit{concat("its ", name, " has no size")};
  if (table->size > sizeof(Table)) {
    throw Unfit{concat("its ", name, " is longer than this weald knows it")};
  }
  return received(table);
}

template <class Table, class... Members>
void expect_calls(const Table& table, std::string_view name, Members... members) {
  if ((... || (table.*members == nullptr))) {
    throw Unfit{concat("its ", name, " lacks a call"),
                "Give all that weald/abi/plugin.h asks for."};
  }
}

template <class Calls, class... Members>
std::shared_ptr<const Calls> calls_with(const weald_plugin& plugin, Members Calls::*... members) {
  const std::string name = concat("weald_", plugin.kind, "_calls");
  auto calls =
      std::make_shared<const Calls>(widened(static_cast<const Calls*>(plugin.calls), name));
  expect_calls(*calls, name, members...);
  return calls;
}

std::shared_ptr<const void> physics_calls_of(const weald_plugin& plugin) {
  using Calls = weald_physics_calls;
  auto calls = calls_with(plugin, &Calls::initialise, &Calls::bytes_per_node);
  if (calls->is_steady != 0) return calls;
  return calls_with(plugin, &Calls::pace, &Calls::advance, &Calls::imposed_rate, &Calls::change,
                    &Calls::report);
}

std::shared_ptr<const void> calls_of(const weald_plugin& plugin) {
  const std::string_view kind = plugin.kind;
  if (kind == "mesh") return calls_with(plugin, &weald_mesh_calls::build);
  if (kind == "physics") return physics_calls_of(plugin);
  if (kind == "solver") return calls_with(plugin, &weald_solver_calls::solve);
  if (kind == "preconditioner") return calls_with(plugin, &weald_preconditioner_calls::apply);
  if (kind == "indicator") return calls_with(plugin, &weald_indicator_calls::estimate);
  if (kind == "balancer") return calls_with(plugin, &weald_balancer_calls::cut);
  if (kind == "forcing") {
    return calls_with(plugin, &weald_forcing_calls::add, &weald_forcing_calls::damping_rate);
  }
  if (kind == "function") {
    using Calls = weald_function_calls;
    return calls_with(plugin, &Calls::argument_count, &Calls::evaluate);
  }
  if (kind == "checkpoint") {
    using Calls = weald_checkpoint_calls;
    return calls_with(plugin, &Calls::save, &Calls::steps, &Calls::manifest, &Calls::read,
                      &Calls::rewind);
  }
  if (kind == "output") {
    return calls_with(plugin, &weald_output_calls::sample, &weald_output_calls::rewind);
  }
  if (kind == "codec") {
    return calls_with(plugin, &weald_codec_calls::encode, &weald_codec_calls::decode);
  }
  if (kind == "reader") {
    using Calls = weald_reader_calls;
    return calls_with(plugin, &Calls::open, &Calls::locate, &Calls::read);
  }
  throw Unfit{concat("this weald has no plugins of the kind ", kind)};
}

LoadedPlugin load_library(const PluginInfo& info) {
  auto* entry = reinterpret_cast<weald_entry*>(dlsym(open_library(info.library), WEALD_ENTRY_NAME));
  const weald_plugin* offered = entry != nullptr ? entry(&engine_api()) : nullptr;
  if (offered == nullptr) throw Unfit{info.library.string() + " holds no plugin"};
  // The manifest has been asked already, but may be that of another build.
  const Interface interface{offered->abi_version, offered->abi_revision};
  if (!interface.is_served()) throw Unfit{"it " + interface.mismatch(), interface.remedy()};

  weald_plugin plugin = widened(offered, "weald_plugin");
  expect_calls(plugin, "weald_plugin", &weald_plugin::kind, &weald_plugin::name,
               &weald_plugin::create, &weald_plugin::rebuild, &weald_plugin::destroy);
  if (plugin.kind != info.kind || plugin.name != info.name) {
    throw Unfit{info.library.string() + " does not match its manifest"};
  }
  std::shared_ptr<const void> calls = calls_of(plugin);
  plugin.calls = calls.get();
  return {plugin, std::move(calls)};
}

}  // namespace

const weald_plugin& load_plugin(const Catalog& catalog, const Value& choice) {
  static std::map<std::string, LoadedPlugin> loaded;
  const PluginInfo& info = catalog.at(choice.kind(), choice.text("type"));
  const std::string key = concat(info.kind, ' ', info.name, ' ', info.library.string());
  auto found = loaded.find(key);
  try {
    if (found == loaded.end()) found = loaded.emplace(key, load_library(info)).first;
  } catch (const Unfit& unfit) {
    choice.fail("cannot load the ", info.kind, " \"", info.name, "\": ", unfit.reason, ". ",
                unfit.remedy);
  }
  return found->second.plugin;
}

}  // namespace weald::engine

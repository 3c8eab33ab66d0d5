// A place on each node that outlives a process, but not the run.
#pragma once

#include <charconv>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include <weald/context.hpp>
#include <weald/file.hpp>
#include <weald/options.hpp>
#include <weald/schema.hpp>

namespace weald {

/// The engine keeps it private to the user, empties it in a `kill` drill, and removes it when the
/// run ends, however that happens. Plugins that name the same place share the folders.
class LocalFolder {
public:
  /// Declares the option `path`.
  static void describe(Schema& schema) {
    schema
        .text("path",
              "A folder that each node has to itself, best in memory. The run makes a private "
              "folder in it, and removes that at its end.")
        .otherwise("/dev/shm");
  }

  /// Collective. Creates nothing yet.
  LocalFolder(const Options& options, const Context& context)
      : run_(context.handle()), place_(options["path"]) {
    detail::check(detail::api().host->reserve_local(run_, place_.handle()));
  }

  /// This rank's folder, which is created if it is not there. Not from a constructor.
  std::filesystem::path mine() const {
    const char* path = nullptr;
    detail::check(detail::api().host->open_local(run_, place_.handle(), &path));
    return path;
  }

  /// The folders on this node, by rank. After a recovery, those ranks may be elsewhere or gone.
  std::map<int, std::filesystem::path> on_this_node() const {
    constexpr std::string_view prefix = "rank-";
    const std::filesystem::path node = mine().parent_path();
    std::map<int, std::filesystem::path> folders;
    for (const std::string& name : names_in_folder(node)) {
      if (name.compare(0, prefix.size(), prefix) != 0) continue;
      int rank = -1;
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), rank);
      if (rank >= 0) folders[rank] = node / name;
    }
    return folders;
  }

private:
  weald_run* run_;
  Options place_;
};

}  // namespace weald

#include "case/save.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <system_error>

#include <weald/file.hpp>

#include "case/write_yaml.hpp"

namespace weald::engine {
namespace {

namespace fs = std::filesystem;

/// Whether a file can keep this path in the run folder: below it, and where no run writes.
bool can_keep(const fs::path& path) {
  constexpr auto written_by_runs = std::to_array<std::string_view>(
      {"case.yaml", "summary.json", "events.jsonl", "log.txt", "series", "fields", "checkpoints",
       "requests", "launch.json", "job.json", "job.txt", "job.cancelled"});
  if (path.is_absolute() || std::ranges::count(path, "..") > 0) return false;
  return std::ranges::count(written_by_runs, path.lexically_normal().begin()->string()) == 0;
}

/// The path in the run folder of each file that cannot keep its own. Its name stays the same.
NewTexts rehome(const std::vector<InputFile>& files, const fs::path& folder) {
  const auto is_taken = [&](const fs::path& home) {
    return fs::exists(folder / home) || std::ranges::any_of(files, [&](const InputFile& file) {
             return fs::path(file.node->text).lexically_normal() == home;
           });
  };
  NewTexts homes;
  int number = 0;
  for (const InputFile& file : files) {
    if (can_keep(file.node->text)) continue;
    const auto next = [&] {
      return "inputs" / fs::path(std::to_string(++number)) / file.path.filename();
    };
    fs::path home = next();
    while (is_taken(home)) home = next();
    homes.emplace(file.node, home.string());
  }
  return homes;
}

void copy_into_place(const fs::path& original, const fs::path& copy) {
  const fs::path draft = draft_of(copy);
  create_folder(copy.parent_path());
  remove_path(draft);
  fs::copy_file(original, draft);
  File::open_to_read(draft).sync();
  publish(draft, copy);
}

}  // namespace

void save_case(const Node& root, const std::optional<std::string>& text,
               const std::vector<InputFile>& files, const fs::path& folder) try {
  const NewTexts homes = rehome(files, folder);
  for (const InputFile& file : files) {
    const auto home = homes.find(file.node);
    const fs::path copy = folder / (home != homes.end() ? home->second : file.node->text);
    if (fs::exists(copy) && fs::equivalent(copy, file.path)) continue;
    copy_into_place(file.path, copy);
  }

  const std::string yaml = text && homes.empty() ? *text : write_yaml(root, homes);
  create_folder(folder);
  replace_file(folder / "case.yaml", yaml);
} catch (const std::system_error& error) {
  throw Error(Fault::system, "Cannot save the case in ", folder, ": ", error.code().message(), ".");
}

void copy_case(const std::shared_ptr<const Source>& source, const Node& root,
               const std::vector<InputFile>& files, const fs::path& path) try {
  const fs::path folder = fs::weakly_canonical(path.parent_path());
  NewTexts paths;
  for (const InputFile& file : files) {
    const fs::path named = fs::weakly_canonical(file.path);
    if (fs::weakly_canonical(folder / file.node->text) == named) continue;
    paths.emplace(file.node, named.lexically_proximate(folder).string());
  }
  const std::string yaml = rewrite_yaml(source, root, paths);
  create_folder(folder);
  replace_file(path, yaml);
} catch (const std::system_error& error) {
  throw Error(Fault::system, "Cannot write ", path, ": ", error.code().message(), ".");
}

}  // namespace weald::engine

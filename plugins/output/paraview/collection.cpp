#include "collection.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include <weald/file.hpp>

namespace paraview {
namespace {

/// The step in a line such as `<DataSet timestep="1" file="NAME-STEP.vtu"/>`, or else -1.
std::int64_t step_in(std::string_view line, std::string_view suffix) {
  std::int64_t step = -1;
  const std::size_t end = line.rfind(suffix);
  const std::size_t dash = line.rfind('-', end);
  if (end != std::string_view::npos && dash != std::string_view::npos) {
    std::from_chars(&line[dash + 1], &line[end], step);
  }
  return step;
}

}  // namespace

Collection::Collection(const std::filesystem::path& folder, const std::string& name, Style style)
    : style_(std::move(style)),
      frames_(folder, name + "-", style_.frame_suffix),
      index_(folder / (name + style_.index_suffix)),
      draft_(weald::draft_of(folder / (name + style_.frame_suffix))) {}

void Collection::begin() const {
  weald::create_folder(frames_.folder());
  weald::File::create(draft_);
}

void Collection::publish(std::int64_t step, const std::string& line) const {
  weald::publish(draft_, frames_.path(step));
  Entries entries = read_index();
  if (line.empty() && entries.erase(step) == 0) return;
  if (!line.empty()) entries[step] = line;
  write_index(entries);
}

void Collection::rewind(std::int64_t step) const {
  if (weald::path_exists(index_)) {
    Entries entries = read_index();
    entries.erase(entries.upper_bound(step), entries.end());
    write_index(entries);
  }
  frames_.remove_after(step);
  weald::remove_path(draft_);
}

Collection::Entries Collection::read_index() const {
  if (!weald::path_exists(index_)) return {};
  const std::vector<std::int64_t> stored = frames_.steps();
  std::istringstream text(weald::read_file(index_));
  Entries entries;
  for (std::string line; std::getline(text, line);) {
    const std::int64_t step = step_in(line, style_.frame_suffix);
    if (std::binary_search(stored.begin(), stored.end(), step)) entries[step] = line;
  }
  return entries;
}

void Collection::write_index(const Entries& entries) const {
  std::string text = style_.head;
  for (const auto& [step, line] : entries) text += line + '\n';
  weald::replace_file(index_, text + style_.tail);
}

}  // namespace paraview

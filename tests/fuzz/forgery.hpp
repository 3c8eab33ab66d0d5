// Damage to a checkpoint whose checksums are then made to match, so that it gets past them.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <weald/file.hpp>

#include "mutator.hpp"
#include "observe/json.hpp"
#include "state/hash.hpp"
#include "state/manifest.hpp"

namespace weald::fuzz {

using engine::Json;

inline void list_values(Json& value, std::vector<Json*>& all) {
  if (!value.is_structured()) return;
  for (Json& item : value) {
    all.push_back(&item);
    list_values(item, all);
  }
}

inline void edit_json(Json& root, Mutator& mutator) {
  std::vector<Json*> all;
  list_values(root, all);
  if (all.empty()) return;
  Json& value = *mutator.pick(all);
  if (value.is_structured() && !value.empty() && !mutator.one_in(3)) {
    value.erase(std::next(value.begin(), static_cast<int>(mutator.below(value.size()))));
  } else if (value.is_number_integer() && !mutator.one_in(3)) {
    const auto old = value.get<std::uint64_t>();
    value = mutator.pick<Json>({mutator.integer(), old + 1, old - 1, old + 8, old - 8, old * 8});
  } else {
    value = mutator.pick<Json>(
        {*mutator.pick(all), nullptr, "", -1, 1e308, Json::array(), Json::object()});
  }
}

/// Four-byte words of the leaves, or anything of the state.
inline void edit_data(std::string& data, const Json& manifest, Mutator& mutator) {
  const std::size_t leaves =
      std::min(manifest["sections"][1]["offset"].get<std::size_t>(), data.size());
  mutator.overwrite(data, mutator.below(mutator.one_in(3) ? data.size() : leaves) / 4 * 4);
}

/// As far as its numbers still make sense. The tails have a record for only some elements.
inline void reseal_sections(Json& manifest, const std::string& data) try {
  const std::uint64_t elements =
      manifest.at("partition").empty() ? 0 : manifest["partition"].back().get<std::uint64_t>();
  std::uint64_t tails = 0;
  for (Json& section : manifest.at("sections")) {
    const std::string name = section.at("name");
    const std::uint64_t offset = section.at("offset");
    const std::uint64_t width = section.at("record_bytes");
    const std::uint64_t count = name.ends_with(": tails") ? tails : elements;
    if (width == 0 || offset > data.size() || count > (data.size() - offset) / width) continue;
    const std::string records = data.substr(offset, count * width);
    section["checksum"] =
        engine::hexadecimal(engine::hash_records(std::as_bytes(std::span(records)), width, 0));
    for (std::uint64_t k = 0; name.ends_with(": has tail") && k < count; ++k) {
      tails += records.substr(k * width, width) != std::string(width, '\0') ? 1 : 0;
    }
  }
} catch (const Json::exception&) {
  return;
}

/// The text begins with the checksum of all that follows it.
inline std::string resealed(const std::string& text) {
  const std::string opening = "{\n  \"checksum\": \"";
  const std::string rest = text.substr(std::min(text.size(), opening.size() + 16));
  return opening + engine::hexadecimal(engine::hash_bytes(std::as_bytes(std::span(rest)), 0)) +
         rest;
}

/// Gives the new content of one or two of the files in a checkpoint's folder, by name.
inline std::vector<std::pair<std::string, std::string>> forge(const std::filesystem::path& folder,
                                                              Mutator& mutator) {
  const std::string text = read_file(folder / "manifest.json");
  if (!path_exists(folder / "data.bin")) {
    const auto name =
        mutator.pick<std::string>({"codec.txt", "frames.bin", "frames.bin", "code.bin"});
    return {{name, mutator.mutated(read_file(folder / name))}};
  }
  if (mutator.one_in(8)) return {{"manifest.json", resealed(mutator.mutated(text))}};

  Json manifest = Json::parse(text);
  std::string data = read_file(folder / "data.bin");
  const bool edits_data = mutator.one_in(3);
  do {
    edits_data ? edit_data(data, manifest, mutator) : edit_json(manifest, mutator);
  } while (mutator.one_in(3));
  reseal_sections(manifest, data);
  manifest["checksum"] = engine::hexadecimal(0);
  return {{"manifest.json", resealed(engine::text_of(manifest, 2))}, {"data.bin", data}};
}

}  // namespace weald::fuzz

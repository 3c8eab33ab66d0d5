#include "state/manifest.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <ranges>
#include <string_view>

#include <weald/error.hpp>

#include "mesh/leaf.hpp"
#include "state/hash.hpp"

namespace weald::engine {
namespace {

using Json = nlohmann::ordered_json;

static_assert(std::endian::native == std::endian::little, "snapshots are little-endian");

// The text begins with the checksum of all that follows this opening.
constexpr std::string_view opening = "{\n  \"checksum\": \"";

std::string checksum_of(std::string_view text) {
  const std::string_view rest = text.substr(std::min(text.size(), opening.size() + hash_digits));
  return hexadecimal(hash_bytes(std::as_bytes(std::span(rest)), 0));
}

/// The shortest text that gives the same number back. Unlike JSON's, it may be infinite or NaN.
std::string exact_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

[[noreturn]] void refuse_manifest(const std::string& fault) {
  throw Error(Fault::system, "its manifest ", fault, ".");
}

template <class Number, class... Base>
Number number_in_text(const Json& value, Base... base) {
  const auto& text = value.get_ref<const std::string&>();
  Number number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size())
    refuse_manifest("has a faulty number");
  return number;
}

/// Sums of two cannot overflow.
std::int64_t count_in(const Json& value) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= std::uint64_t{1} << 62U) {
    refuse_manifest("has a faulty count");
  }
  return value;
}

Json parse_shallow(const std::string& text) {
  constexpr int deepest = 200;  // well above a case, of which it holds parts
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest) refuse_manifest("is nested too deep");
    return true;
  });
}

/// The ranks size their buffers by these numbers, before any checksum of the data can object.
void expect_sound_layout(const Manifest& manifest) {
  const Cuts& cuts = manifest.partition;
  if (cuts.size() < 2 || cuts.front() != 0 || cuts.back() == 0 || !std::ranges::is_sorted(cuts)) {
    refuse_manifest("has a faulty partition");
  }
  if (manifest.sections.empty() || manifest.sections[0].record_bytes != sizeof(Leaf)) {
    refuse_manifest("lacks the leaves");
  }
  for (const Section& section : manifest.sections | std::views::drop(1)) {
    const auto bytes = static_cast<double>(section.record_bytes);
    if (section.record_bytes % sizeof(double) == 0 &&
        bytes * static_cast<double>(cuts.back()) < 0x1p62)
      continue;
    refuse_manifest("has records of a faulty size");
  }
}

}  // namespace

std::string Manifest::text() const {
  Json json{{"checksum", hexadecimal(0)},
            {"format", "weald-checkpoint"},
            {"v", version},
            {"step", step},
            {"partition", partition},
            {"sections", Json::array()},
            {"scalars", Json::object()},
            {"run", run}};
  for (const Section& section : sections) {
    json["sections"].push_back({{"name", section.name},
                                {"offset", section.offset},
                                {"record_bytes", section.record_bytes},
                                {"checksum", hexadecimal(section.checksum)}});
  }
  for (const auto& [name, values] : scalars) {
    for (const double value : values) json["scalars"][name].push_back(exact_text(value));
  }
  std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  return text.replace(opening.size(), hash_digits, checksum_of(text));
}

Manifest Manifest::parse(const std::string& text) try {
  if (!text.starts_with(std::string(opening) + checksum_of(text))) {
    refuse_manifest("does not match its checksum");
  }
  const Json json = parse_shallow(text);
  if (count_in(json.at("v")) > version) {
    throw Error(Fault::bad_input, "it has format version ", json.at("v"), ", and this weald reads ",
                version, ". Use a newer weald.");
  }
  Manifest manifest{count_in(json.at("step")), {}, {}, {}, json.at("run")};
  for (const Json& cut : json.at("partition")) manifest.partition.push_back(count_in(cut));
  for (const Json& section : json.at("sections")) {
    manifest.sections.push_back({section.at("name"),
                                 static_cast<std::uint64_t>(count_in(section.at("offset"))),
                                 static_cast<std::uint64_t>(count_in(section.at("record_bytes"))),
                                 number_in_text<std::uint64_t>(section.at("checksum"), 16)});
  }
  for (const auto& [name, values] : json.at("scalars").items()) {
    for (const Json& value : values)
      manifest.scalars[name].push_back(number_in_text<double>(value));
  }
  expect_sound_layout(manifest);
  return manifest;
} catch (const Json::exception&) {
  refuse_manifest("is not in the form that weald writes");
}

const Section* Manifest::find(const std::string& name) const {
  const auto section = std::ranges::find(sections, name, &Section::name);
  return section == sections.end() ? nullptr : &*section;
}

}  // namespace weald::engine

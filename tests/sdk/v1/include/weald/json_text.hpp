// The little of JSON that a plugin writes, with no library: strings, numbers and objects.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weald/error.hpp>
#include <weald/suggest.hpp>

namespace weald {

/// Quoted, so that it is also YAML for Options::parse_plugin().
inline std::string json_string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string json = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ') {
      json.append("\\u00").append({hex[code / hex.size()], hex[code % hex.size()]});
      continue;
    }
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter;
  }
  return json + '"';
}

/// The shortest text that reads back as `number`, in any locale.
template <class Number>
std::string json_number(Number number) {
  if (!std::isfinite(static_cast<double>(number))) {
    throw Error(Fault::defect, "a number in JSON, as a bound or a default is, must be finite.");
  }
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

/// A JSON object whose members are already JSON text, in the order they were first set.
class JsonObject {
public:
  JsonObject& set(std::string_view key, std::string json) {
    for (auto& member : members_) {
      if (member.first != key) continue;
      member.second = std::move(json);
      return *this;
    }
    members_.emplace_back(key, std::move(json));
    return *this;
  }

  JsonObject& merge(const JsonObject& other) {
    for (const auto& [key, json] : other.members_) set(key, json);
    return *this;
  }

  std::string json() const {
    std::vector<std::string> members;
    members.reserve(members_.size());
    for (const auto& [key, json] : members_) members.push_back(json_string(key) + ":" + json);
    return "{" + join(members, ",") + "}";
  }

private:
  std::vector<std::pair<std::string, std::string>> members_;
};

}  // namespace weald

// Attributes of XML elements.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

#include <weald/error.hpp>

namespace paraview {

/// The shortest text that reads back as `number`.
template <class Number>
std::string number_text(Number number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

/// ` key="text"`, with a space before it.
inline std::string attribute(std::string_view key, std::string_view text) {
  constexpr std::string_view special = "<>&\"\n";
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += weald::concat("&#", static_cast<int>(letter), ';');
    }
  }
  return weald::concat(' ', key, "=\"", escaped, '"');
}

template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
std::string attribute(std::string_view key, Number number) {
  return attribute(key, number_text(number));
}

}  // namespace paraview

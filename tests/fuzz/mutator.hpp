// Seeded damage to a file's bytes. It keeps enough of their form to get deep into a reader.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weald::fuzz {

class Mutator {
public:
  /// `donors` are files of the same format, from which words and lines are borrowed.
  Mutator(std::uint64_t seed, const std::vector<std::string>& donors)
      : random_(seed), donors_(donors) {}

  std::size_t below(std::size_t count) { return count == 0 ? 0 : random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  /// Small, or at the edge of a type.
  std::int64_t integer() {
    if (!one_in(3)) return static_cast<std::int64_t>(below(34)) - 2;
    const std::uint64_t edge =
        (std::uint64_t{1} << pick<int>({8, 16, 20, 31, 32, 53, 62, 63})) - below(2);
    return static_cast<std::int64_t>(one_in(4) ? 0 - edge : edge);
  }

  std::string mutated(std::string bytes) {
    do {
      const bool is_binary = bytes.find('\0') != std::string::npos;
      one_in(is_binary ? 2 : 6) ? edit_bytes(bytes) : edit_text(bytes);
    } while (one_in(2));
    return bytes;
  }

  /// Overwrites a number of four or eight bytes.
  void overwrite(std::string& bytes, std::size_t at) {
    const std::int64_t whole = integer();
    const double real = std::stod(real_text());
    const auto* source = one_in(4) ? static_cast<const void*>(&real) : &whole;
    const std::size_t count =
        std::min<std::size_t>(source == &real || one_in(3) ? 8 : 4, bytes.size() - at);
    bytes.replace(at, count, static_cast<const char*>(source), count);
  }

private:
  using Stretch = std::pair<std::size_t, std::size_t>;  // its start and its length

  std::string real_text() {
    return pick<std::string>({"0.5", "-0.0", "1e-9", "1e-300", "1e300", "-1.7e308", "nan", "inf"});
  }

  /// A random one of those that `separators` part.
  Stretch stretch_of(std::string_view text, const char* separators) {
    const std::size_t end =
        std::min(text.find_first_of(separators, below(text.size())), text.size());
    const std::size_t start = text.substr(0, end).find_last_of(separators) + 1;
    return {start, end - start};
  }

  std::string borrowed(const char* separators) {
    const std::string& donor = donors_[below(donors_.size())];
    const auto [start, length] = stretch_of(donor, separators);
    return donor.substr(start, length);
  }

  void edit_bytes(std::string& bytes) {
    const std::size_t at = below(bytes.size());
    if (one_in(10)) {
      bytes.resize(at);
    } else if (one_in(3)) {
      bytes.replace(at, below(3), below(3), static_cast<char>(random_()));
    } else {
      overwrite(bytes, at);
    }
  }

  void edit_text(std::string& text) {
    constexpr const char* between_words = " \n,:=[]{}()";
    const auto [word, letters] = stretch_of(text, between_words);
    const auto [line, length] = stretch_of(text, "\n");
    switch (below(9)) {
      case 0:
      case 1:
        text.replace(word, letters, std::to_string(integer()));
        break;
      case 2:
        text.replace(word, letters, real_text());
        break;
      case 3:
      case 4:
        text.replace(word, letters, borrowed(between_words));
        break;
      case 5:
        text.insert(
            one_in(2) ? word : word + letters,
            pick<std::string>({",",  ";",    ":", " ", "\t", "\n", "\r", "\"",    "'",     "\\",
                               "[",  "]",    "{", "}", "(",  ")",  "- ", "? ",    "*",     "&a ",
                               "*a", "<<: ", "!", "|", "#",  "$",  ".",  "---\n", "\u00E9"}));
        break;
      case 6:
        text.erase(line, length + 1);
        break;
      case 7:
        text.insert(line, text.substr(line, length) + '\n');
        break;
      default:
        text.insert(line, borrowed("\n") + '\n');
    }
  }

  std::mt19937_64 random_;
  const std::vector<std::string>& donors_;
};

}  // namespace weald::fuzz

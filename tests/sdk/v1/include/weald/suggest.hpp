// The second half of an error message: what the user probably meant.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weald {

/// The strings of `list`, with `separator` between them.
template <class List = std::vector<std::string>>
std::string join(const List& list, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& item : list) {
    text.append(before).append(item);
    before = separator;
  }
  return text;
}

/// `name` in lower case with `-` for `_`: the form in which names are compared.
inline std::string folded_name(std::string_view name) {
  std::string folded(name);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  return folded;
}

namespace detail {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row[b.size()];
}

}  // namespace detail

/// The candidate that `word` is most likely a misspelling of, if any is close.
template <class List = std::vector<std::string>>
std::optional<std::string> nearest_name(std::string_view word, const List& candidates) {
  const std::string folded = folded_name(word);
  std::size_t too_far = std::min<std::size_t>((word.size() + 1) / 3, 3) + 1;
  std::optional<std::string> nearest;
  for (const auto& candidate : candidates) {
    const std::string other = folded_name(candidate);
    if (folded.size() >= other.size() + too_far) continue;
    const std::size_t distance = detail::edit_distance(folded, other);
    if (distance >= too_far) continue;
    too_far = distance;
    nearest = std::string(candidate);
  }
  return nearest;
}

/// ` Did you mean "x"?` if a candidate is close to `word`, or else ` Valid names: a, b, c.`
template <class List = std::vector<std::string>>
std::string suggestion(std::string_view word, const List& candidates) {
  if (const auto nearest = nearest_name(word, candidates)) {
    return " Did you mean \"" + *nearest + "\"?";
  }
  constexpr std::size_t most_listed = 40;
  std::vector<std::string> listed;
  for (const auto& candidate : candidates) {
    if (listed.size() == most_listed) return " Valid names: " + join(listed, ", ") + ", and more.";
    listed.emplace_back(candidate);
  }
  return listed.empty() ? "" : " Valid names: " + join(listed, ", ") + ".";
}

}  // namespace weald

// Boundaries are disjoint, but the groups of a mesh file may overlap. The faces that several groups
// share are a boundary of their own, whose name lists them, the smallest first: "bottom | walls".
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace weald {

inline constexpr std::string_view group_separator = " | ";

/// The names by which a case may refer to a boundary, in order of precedence: its own comes first.
inline std::vector<std::string> names_of_boundary(const std::string& boundary) {
  std::vector<std::string> names{boundary};
  if (boundary.find(group_separator) == std::string::npos) return names;
  for (std::size_t start = 0; start < boundary.size();) {
    const std::size_t end = std::min(boundary.find(group_separator, start), boundary.size());
    names.push_back(boundary.substr(start, end - start));
    start = end + group_separator.size();
  }
  return names;
}

inline bool is_in_group(const std::string& boundary, const std::string& group) {
  const std::vector<std::string> names = names_of_boundary(boundary);
  return std::find(names.begin(), names.end(), group) != names.end();
}

/// Each once, in the order of the boundaries.
inline std::vector<std::string> groups_of(const std::vector<std::string>& boundaries) {
  std::vector<std::string> groups;
  for (const std::string& boundary : boundaries) {
    const std::vector<std::string> names = names_of_boundary(boundary);
    for (std::size_t k = names.size() > 1 ? 1 : 0; k < names.size(); ++k) {
      if (std::count(groups.begin(), groups.end(), names[k]) == 0) groups.push_back(names[k]);
    }
  }
  return groups;
}

}  // namespace weald

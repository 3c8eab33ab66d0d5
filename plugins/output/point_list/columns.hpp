// The table of probes and profiles, which has one row for each point.
#pragma once

#include <string>
#include <vector>

#include <weald/formula.hpp>
#include <weald/options.hpp>

namespace point_list {

/// A point's number, its coordinates, and then each component. `output` is the option to blame if
/// there are no fields, or if two columns would have one name.
inline std::vector<std::string> columns(const weald::Options& output, int dimension,
                                        const std::vector<weald::FieldChoice>& fields) {
  if (fields.empty()) output.fail("name at least one field in \"fields\".");
  std::vector<std::string> keys{"point"};
  for (int d = 0; d < dimension; ++d) keys.emplace_back(1, "xyz"[d]);
  for (const weald::FieldChoice& field : fields) {
    for (int c = 0; c < field.components(); ++c) {
      const std::string& key = keys.emplace_back(field.component_name(c));
      if (key == "step" || key == "time" || key == "point") {
        output.fail("this series has a column \"", key, "\" of its own. Rename that field.");
      }
    }
  }
  return keys;
}

}  // namespace point_list

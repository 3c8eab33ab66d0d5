// The text that describes a snapshot. docs/formats.md specifies it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "parallel/partition.hpp"

namespace weald::engine {

/// One record for each element, or for each that has a tail, in forest order.
struct Section {
  std::string name;
  std::uint64_t offset;
  std::uint64_t record_bytes;
  std::uint64_t checksum;
};

struct Manifest {
  static constexpr int version = 1;

  std::int64_t step = 0;
  Cuts partition;
  std::vector<Section> sections;
  std::map<std::string, std::vector<double>> scalars;
  nlohmann::ordered_json run;  ///< whatever else the run needs to go on

  std::string text() const;
  /// Throws if the text is damaged, or of a later version.
  static Manifest parse(const std::string& text);

  const Section* find(const std::string& name) const;
};

}  // namespace weald::engine

// One picture as a file, to which each rank writes its own part. docs/dashboard.md gives the
// format.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <weald/file.hpp>

#include "outline.hpp"
#include "plane.hpp"
#include "raster.hpp"

namespace slicing {

inline constexpr int format_version = 1;

struct Caption {
  std::string field;
  bool is_magnitude;
  std::int64_t step;
  double time;
};

/// One rank's part of a frame.
struct Share {
  std::array<std::uint64_t, 3> counts;  ///< of its stretches, values and segments
  double low, high;                     ///< of its finite values
};

class FrameFile {
public:
  using Gather = std::function<std::vector<Share>(const Share& mine)>;

  /// `gather` gives every rank's share. The arguments after the picture are this rank's.
  FrameFile(int rank, const Gather& gather, const Caption& caption, const Plane& plane,
            const Picture& picture, const std::vector<Outline>& outlines,
            const std::vector<Stretch>& stretches, const std::vector<double>& values);

  /// One line of JSON for the index.
  const std::string& entry() const { return entry_; }

  /// Writes this rank's part.
  void write(const weald::File& file) const;

private:
  using Counts = decltype(Share::counts);

  bool is_root_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint16_t> levels_;
  std::vector<std::array<std::uint16_t, 4>> segments_;
  Counts before_{};  // on lower ranks
  Counts total_{};
  std::string header_;
  std::string entry_;
};

}  // namespace slicing

// Dividing a side of a box, or the height of an extrusion.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include <weald/options.hpp>

namespace coarse {

/// The ends of `parts` equal intervals from `min` to `max`, which lie along `axis`.
inline std::vector<double> equal_parts(const weald::Options& min, const weald::Options& max,
                                       std::int64_t parts, char axis) {
  const double low = min.number();
  const double high = max.number();
  if (high <= low) max.fail("this must be above \"min\", which is ", low, " in ", axis, ".");
  std::vector<double> ends{low};
  for (std::int64_t i = 1; i <= parts; ++i) {
    ends.push_back(i == parts ? high : low + (high - low) * i / parts);
    const double width = ends[i] - ends[i - 1];
    if (!std::isnormal(width) || width < 0) {
      max.fail("double precision cannot hold the width of the trees in ", axis,
               ". Shift or rescale the mesh.");
    }
  }
  return ends;
}

}  // namespace coarse

// From weald's order of values to that of most files.
#pragma once

#include <cstddef>

namespace basics {
namespace detail {

/// The compiler vectorises it if it knows the `width`.
template <int width>
void interleave(const double* __restrict values, int components, std::size_t points,
                double* __restrict tuples) {
  if constexpr (width > 0) components = width;
  for (std::size_t i = 0; i < points; ++i) {
    for (int c = 0; c < components; ++c) tuples[i * components + c] = values[c * points + i];
  }
}

}  // namespace detail

/// From [component][point] to [point][component]. The two arrays must not overlap.
inline void interleave(const double* values, int components, std::size_t points, double* tuples) {
  auto* loop = detail::interleave<0>;
  if (components == 1) loop = detail::interleave<1>;
  if (components == 2) loop = detail::interleave<2>;
  if (components == 3) loop = detail::interleave<3>;
  loop(values, components, points, tuples);
}

}  // namespace basics

// SIMD values, as the vector extension that GCC and Clang share. Kernels keep one element in each
// lane, and are written as if for one number.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace weald {

#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

namespace detail {
template <class T, int lanes>
struct PackOf {
  using Type [[gnu::vector_size(lanes * sizeof(T))]] = T;
};
}  // namespace detail

/// By default as wide as the build's instruction set allows.
template <class T, int lanes = simd_bytes / sizeof(T)>
using Pack = typename detail::PackOf<T, lanes>::Type;

template <class V>
using ScalarOf = std::decay_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr int lanes_of = sizeof(V) / sizeof(ScalarOf<V>);

template <class V>
[[gnu::always_inline]] inline V load(const ScalarOf<V>* source) {
  V pack;
  std::memcpy(&pack, source, sizeof pack);
  return pack;
}

template <class V>
[[gnu::always_inline]] inline void store(ScalarOf<V>* target, V pack) {
  std::memcpy(target, &pack, sizeof pack);
}

template <class V>
[[gnu::always_inline]] inline V lane_max(V left, V right) {
  return left > right ? left : right;
}

template <class V>
[[gnu::always_inline]] inline V lane_abs(V pack) {
  return lane_max(pack, -pack);
}

}  // namespace weald

// Memory for the arrays that kernels stream through.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace weald::engine {

/// Aligned for the widest loads, and freed by std::free. Large arrays ask for huge pages, which
/// spare the kernels their misses in the page table.
void* allocate_large(std::size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
  bool operator==(const LargeAllocator&) const = default;
};

template <class T>
using LargeArray = std::vector<T, LargeAllocator<T>>;

}  // namespace weald::engine

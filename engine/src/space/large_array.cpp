#include "space/large_array.hpp"

#include <sys/mman.h>

#include <new>

namespace weald::engine {

void* allocate_large(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t huge_page = 512 * page;
  const std::size_t alignment = bytes >= huge_page ? page : 64;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace weald::engine

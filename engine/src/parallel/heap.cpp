#include "parallel/heap.hpp"

#include <malloc.h>

namespace weald::engine {

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

void return_idle_memory() {
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  const struct mallinfo2 heap = mallinfo2();
  if (heap.fordblks > heap.uordblks) malloc_trim(0);
#endif
}

}  // namespace weald::engine

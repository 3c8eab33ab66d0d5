// For LD_PRELOAD. Appends to the file WEALD_ALLOCATIONS a line for each `new` below a physics
// plugin, but for those within Trilinos: its callers, as LIBRARY+OFFSET for addr2line.
#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <span>
#include <string_view>

namespace {

bool is_in(std::span<void* const> callers, std::string_view library) {
  for (void* caller : callers) {
    Dl_info found{};
    if (dladdr(caller, &found) == 0) continue;
    if (std::string_view(found.dli_fname).find(library) != std::string_view::npos) return true;
  }
  return false;
}

void record() {
  static const char* path = std::getenv("WEALD_ALLOCATIONS");
  std::array<void*, 64> stack{};
  const std::span callers(stack.data(), backtrace(stack.data(), stack.size()));
  if (path == nullptr || !is_in(callers, "libphysics-") || is_in(callers, "trilinos")) return;
  static std::FILE* file = std::fopen(path, "a");
  for (void* caller : callers) {
    Dl_info found{};
    if (dladdr(caller, &found) == 0) continue;
    std::fprintf(file, "%s+%tx ", found.dli_fname,
                 static_cast<char*>(caller) - static_cast<char*>(found.dli_fbase));
  }
  std::fputc('\n', file);
}

}  // namespace

void* operator new(std::size_t bytes) {
  record();
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  record();
  const auto unit = static_cast<std::size_t>(alignment);
  if (void* memory = std::aligned_alloc(unit, (bytes + unit - 1) / unit * unit)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }

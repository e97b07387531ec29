#include "cli/heap.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace schemacheck::cli {

#ifdef __GLIBC__

/// The size of a thread's heap in glibc, which is also its alignment.
constexpr int heap_size = 64 << 20;

void tune_heap() { mallopt(M_TOP_PAD, heap_size); }

void prefer_huge_pages() {
  thread_local unsigned calls = 0;
  if (++calls % 16 != 0) return;
  // A block of this size comes from the growing end of the heap.
  char* const block = static_cast<char*>(std::malloc(100'000));
  madvise(block - reinterpret_cast<std::uintptr_t>(block) % heap_size, heap_size, MADV_HUGEPAGE);
  std::free(block);
}

#else

void tune_heap() {}
void prefer_huge_pages() {}

#endif

}  // namespace schemacheck::cli

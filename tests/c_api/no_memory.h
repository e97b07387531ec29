/* An allocator that fails on request. A program includes it once. */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include <schemacheck/schemacheck.h>

void* __libc_malloc(size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* memory);

static long allocations, live, first_failure = -1;
static bool keeps_failing;

static bool may_allocate(void) {
  const long number = allocations++;
  if (number == first_failure || (keeps_failing && number > first_failure)) {
    errno = ENOMEM;
    return false;
  }
  ++live;
  return true;
}

void* malloc(size_t size) { return may_allocate() ? __libc_malloc(size) : NULL; }

void* aligned_alloc(size_t alignment, size_t size) {
  return may_allocate() ? __libc_memalign(alignment, size) : NULL;
}

void free(void* memory) {
  if (memory != NULL) --live;
  __libc_free(memory);
}

#define THEN(call) status = status == SCHEMACHECK_OK ? schemacheck_##call : status

/* Fails each allocation of `use` in turn, once alone and once with all that follow it. `use` frees
 * what it gets. Gives how many runs ended in SCHEMACHECK_OUT_OF_MEMORY. */
static long fail_each_allocation(schemacheck_status (*use)(const char*), const char* text) {
  long failures = 0;
  allocations = 0;
  const schemacheck_status verdict = use(text);
  const long live_before = live;
  assert(verdict == SCHEMACHECK_OK || verdict == SCHEMACHECK_REFUSED);
  for (long run = 0, runs = 2 * allocations; run < runs; ++run) {
    allocations = 0;
    first_failure = run / 2;
    keeps_failing = run % 2;
    const schemacheck_status status = use(text);
    /* A stable sort does without the buffer that it cannot have. */
    assert(status == SCHEMACHECK_OUT_OF_MEMORY || status == verdict);
    assert(live == live_before);
    failures += status == SCHEMACHECK_OUT_OF_MEMORY;
  }
  first_failure = -1;
  keeps_failing = false;
  return failures;
}

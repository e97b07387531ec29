/* Checks the folder in the argument, and a list in memory, while each allocation fails in turn.
 * Prints how many runs ended in SCHEMACHECK_OUT_OF_MEMORY. */
#include <execinfo.h>
#include <stdio.h>
#include <string.h>

#include "no_memory.h"

static char whole[1 << 16];

/* Where memory runs out for one file, the others are still checked. */
static bool blames_memory(const schemacheck_report* report) {
  schemacheck_view failure;
  if (schemacheck_report_failure(report, 0, &failure) != SCHEMACHECK_OK) return false;
  assert(failure.size > 6 && memcmp(failure.data + failure.size - 6, "memory", 6) == 0);
  return true;
}

static schemacheck_status check(const char* folder) {
  const char list[] = "other::g(Tensor x, Tensor x) -> Tensor\n";
  schemacheck_checker* checker = NULL;
  schemacheck_report* report = NULL;
  schemacheck_string text = {0};
  schemacheck_status status = SCHEMACHECK_OK;
  THEN(checker_new(&checker));
  THEN(checker_set_config(checker, ""));
  THEN(checker_set(checker, "jobs", "1"));
  THEN(checker_add_path(checker, folder));
  THEN(checker_add_text(checker, "a_list_with_a_long_name.txt", list, sizeof list - 1));
  THEN(checker_check(checker, &report));
  THEN(report_render(report, SCHEMACHECK_FORMAT_JSON, &text));
  if (status == SCHEMACHECK_OK && !blames_memory(report)) {
    /* A run that says nothing of a failed allocation must have lost nothing. */
    assert(text.size < sizeof whole);
    if (whole[0] == 0) memcpy(whole, text.data, text.size);
    assert(text.size == strlen(whole) && memcmp(whole, text.data, text.size) == 0);
  }
  schemacheck_string_free(&text);
  schemacheck_report_free(report);
  schemacheck_checker_free(checker);
  return status;
}

int main(int argc, char** argv) {
  void* frame;
  assert(argc == 2);
  backtrace(&frame, 1); /* glibc loads its unwinder on first use, and never frees it. */
  const long failures = fail_each_allocation(check, argv[1]);
  printf("%ld\n%s", failures, whole);
  return 0;
}

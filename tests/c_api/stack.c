/* usage: stack KIB DEPTH TEXT
 * On a thread with that much stack, does everything with the schema TEXT under that limit of
 * nesting or, for a DEPTH of 0, checks the folder TEXT. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdlib.h>

#include "checks.h"

static void use_schema(const char* text, uint32_t depth) {
  schemacheck_options* options;
  schemacheck_schema *schema, *other;
  schemacheck_diagnostics* found;
  schemacheck_comparison* comparison;
  schemacheck_string printed;
  OK(options_new(&options));
  OK(options_set_limit(options, SCHEMACHECK_LIMIT_DEPTH, depth));
  OK(options_set_rule(options, "all", true));
  if (schemacheck_parse(text, strlen(text), options, &schema, &found) == SCHEMACHECK_REFUSED)
    return;
  OK(parse(text + 1, strlen(text + 1), options, &other, &found));
  OK(torch_string(schema, &printed));
  OK(validate(schema, options, &found));
  OK(compare(schema, other, &comparison));
}

static void check_folder(const char* path) {
  schemacheck_checker* checker;
  schemacheck_report* report;
  OK(checker_new(&checker));
  OK(checker_set(checker, "jobs", "1"));
  OK(checker_add_path(checker, path));
  OK(checker_check(checker, &report));
  schemacheck_report_free(report);
}

static void* work(void* given) {
  char** words = given;
  const uint32_t depth = (uint32_t)strtoul(words[2], NULL, 10);
  depth == 0 ? check_folder(words[3]) : use_schema(words[3], depth);
  return NULL;
}

int main(int count, char** words) {
  pthread_attr_t attributes;
  pthread_t thread;
  return count != 4 || pthread_attr_init(&attributes) ||
         pthread_attr_setstacksize(&attributes, strtoul(words[1], NULL, 10) * 1024) ||
         pthread_attr_setguardsize(&attributes, (size_t)1 << 20) ||
         pthread_create(&thread, &attributes, work, words) || pthread_join(thread, NULL);
}

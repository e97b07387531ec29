/* Fails each allocation of the library in turn, once alone and once with all that follow it. The
 * arguments are schemas. Prints how many runs ended in SCHEMACHECK_OUT_OF_MEMORY. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include <schemacheck/schemacheck.h>

void* __libc_malloc(size_t size);
void __libc_free(void* memory);

static long allocations, live, first_failure = -1;
static bool keeps_failing;

void* malloc(size_t size) {
  const long number = allocations++;
  if (number == first_failure || (keeps_failing && number > first_failure)) return NULL;
  ++live;
  return __libc_malloc(size);
}

void free(void* memory) {
  if (memory != NULL) --live;
  __libc_free(memory);
}

#define THEN(call) status = status == SCHEMACHECK_OK ? schemacheck_##call : status

/* Calls everything that allocates, and frees what it got. */
static schemacheck_status use(const char* text, const schemacheck_schema* other) {
  schemacheck_options* options = NULL;
  schemacheck_schema* schema = NULL;
  schemacheck_diagnostics* found = NULL;
  schemacheck_comparison* comparison = NULL;
  schemacheck_string printed[3] = {{0}};
  schemacheck_argument_info argument = {0};
  bool equal;
  schemacheck_status status = SCHEMACHECK_OK;
  THEN(options_new(&options));
  THEN(options_add_opaque_type(options, "lab.queues.PriorityQueue"));
  THEN(options_set_namespace(options, "a_namespace_with_a_long_name"));
  THEN(options_set_rule(options, "all", true));
  THEN(parse(text, strlen(text), options, &schema, &found));
  THEN(validate(schema, options, &found));
  THEN(format(schema, &printed[0]));
  THEN(torch_string(schema, &printed[1]));
  THEN(schema_argument(schema, 0, &argument));
  THEN(type_torch_string(argument.type, &printed[2]));
  THEN(equal(schema, schema, &equal));
  THEN(compare(other, schema, &comparison));
  for (int i = 0; i < 3; ++i) schemacheck_string_free(&printed[i]);
  schemacheck_comparison_free(comparison);
  schemacheck_diagnostics_free(found);
  schemacheck_schema_free(schema);
  schemacheck_options_free(options);
  return status;
}

static long fail_each_allocation(const char* text, const schemacheck_schema* other) {
  const long live_before = live;
  long failures = 0;
  allocations = 0;
  const schemacheck_status verdict = use(text, other);
  assert(verdict == SCHEMACHECK_OK || verdict == SCHEMACHECK_REFUSED);
  for (long run = 0, runs = 2 * allocations; run < runs; ++run) {
    allocations = 0;
    first_failure = run / 2;
    keeps_failing = run % 2;
    const schemacheck_status status = use(text, other);
    /* A stable sort does without the buffer that it cannot have. */
    assert(status == SCHEMACHECK_OUT_OF_MEMORY || status == verdict);
    assert(live == live_before);
    failures += status == SCHEMACHECK_OUT_OF_MEMORY;
  }
  first_failure = -1;
  keeps_failing = false;
  return failures;
}

int main(int argc, char** argv) {
  const char text[] = "lab::f(Tensor(a) x, int n=1, *, str mode='fast') -> (Tensor(a), int)";
  schemacheck_schema* other;
  schemacheck_diagnostics* errors;
  long failures = 0;
  assert(schemacheck_parse(text, sizeof text - 1, NULL, &other, &errors) == SCHEMACHECK_OK);
  for (int i = 1; i < argc; ++i) failures += fail_each_allocation(argv[i], other);
  printf("%ld\n", failures);
  return 0;
}

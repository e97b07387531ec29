/* Showing and repairing a mistake, and PyTorch's verdicts. */
#include "checks.h"

static schemacheck_schema* parsed(const char* text) {
  schemacheck_schema* schema;
  schemacheck_diagnostics* errors;
  OK(parse(text, strlen(text), NULL, &schema, &errors));
  return schema;
}

static void show_and_repair(void) {
  const char text[] = "f(\n  long n) -> ()", other[] = "f(\n  long m) -> ()";
  const size_t size = sizeof text - 1;
  schemacheck_schema* schema;
  schemacheck_diagnostics* errors;
  schemacheck_line_column position;
  schemacheck_string shown;
  assert(schemacheck_parse(text, size, NULL, &schema, &errors) == SCHEMACHECK_REFUSED);
  OK(locate(text, size, 5, &position));
  assert(position.line == 2 && position.column == 3);
  OK(render(text, size, errors, 0, "ops.txt", false, &shown));
  assert(strstr(shown.data, " --> ops.txt:2:3\n  |\n2 |   long n) -> ()\n  |   ^^^^\n"));
  schemacheck_string_free(&shown);
  OK(apply_fix(text, size, errors, 0, &shown));
  assert(IS(shown, "f(\n  int n) -> ()"));
  schemacheck_string_free(&shown);
  INVALID(apply_fix(other, size, errors, 0, &shown));
  INVALID(render(text, size, errors, 1, "", false, &shown));
  NULL_ERROR(render(text, size, errors, 0, NULL, false, &shown));
  schemacheck_diagnostics_free(errors);
}

int main(void) {
  schemacheck_schema *before = parsed("f() -> ()"), *after = parsed("f(int[] n=[]) -> ()");
  bool backward, forward;
  OK(is_backward_compatible(before, after, &backward));
  OK(is_forward_compatible(before, after, &forward));
  assert(backward && !forward);
  schemacheck_schema_free(before);
  schemacheck_schema_free(after);
  show_and_repair();
  assert(strcmp(schemacheck_version(), SCHEMACHECK_VERSION) == 0);
  return 0;
}

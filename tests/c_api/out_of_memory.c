/* Calls everything that allocates, but for a project, while each allocation fails in turn. The
 * arguments are schemas. Prints how many runs ended in SCHEMACHECK_OUT_OF_MEMORY. */
#include <stdio.h>
#include <string.h>

#include "no_memory.h"

static schemacheck_schema* other;

static schemacheck_status use_schema(const char* text) {
  schemacheck_options* options = NULL;
  schemacheck_schema* schema = NULL;
  schemacheck_diagnostics* found = NULL;
  schemacheck_comparison* comparison = NULL;
  schemacheck_string printed[5] = {{0}};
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
  schemacheck_diagnostic_info first;
  if (status == SCHEMACHECK_REFUSED) status = SCHEMACHECK_OK;
  if (schemacheck_diagnostics_get(found, 0, &first) == SCHEMACHECK_OK) {
    THEN(render(text, strlen(text), found, 0, "ops.txt", true, &printed[3]));
    if (first.edit_count > 0) THEN(apply_fix(text, strlen(text), found, 0, &printed[4]));
  }
  for (int i = 0; i < 5; ++i) schemacheck_string_free(&printed[i]);
  schemacheck_comparison_free(comparison);
  schemacheck_diagnostics_free(found);
  schemacheck_schema_free(schema);
  schemacheck_options_free(options);
  return status;
}

static schemacheck_status use_rules(void) {
  schemacheck_rule_info rule;
  schemacheck_status status = SCHEMACHECK_OK;
  THEN(rule_get(schemacheck_rule_count() - 1, &rule));
  THEN(rule_find("misread-number", &rule));
  return status;
}

static schemacheck_status use_calls(const schemacheck_registry* registry) {
  const schemacheck_call_argument arguments[] = {{NULL, "Tensor"}, {"n", "int"}, {"mode", "int[]"}};
  const schemacheck_call fitting = {arguments, 2, 2, true}, wrong = {arguments, 3, 0, false};
  schemacheck_binding* bindings[2] = {0};
  schemacheck_status status = SCHEMACHECK_OK;
  THEN(bind_call(other, &wrong, NULL, &bindings[0]));
  THEN(registry_bind_call(registry, "lab::f", &fitting, NULL, &bindings[1]));
  for (int i = 0; i < 2; ++i) schemacheck_binding_free(bindings[i]);
  return status;
}

static schemacheck_status use_registries(const char* text) {
  schemacheck_registry *before = NULL, *after = NULL;
  schemacheck_registry_changes* changes = NULL;
  schemacheck_schema* schemas[3] = {0};
  schemacheck_diagnostics* errors = NULL;
  schemacheck_status status = use_rules();
  THEN(parse(text, strlen(text), NULL, &schemas[0], &errors));
  THEN(registry_new(&before));
  THEN(registry_new(&after));
  THEN(registry_add(before, other, ""));
  if (status == SCHEMACHECK_OK) {
    /* A call that fails changes nothing. */
    size_t count;
    THEN(registry_add(after, schemas[0], "lab"));
    assert(schemacheck_registry_count(after, &count) == SCHEMACHECK_OK);
    assert(count == (status == SCHEMACHECK_OK));
  }
  THEN(registry_get(after, 0, &schemas[1]));
  THEN(registry_find(after, "lab::f", "", &schemas[2]));
  THEN(registry_compare(before, after, &changes));
  if (status == SCHEMACHECK_OK) status = use_calls(after);
  for (int i = 0; i < 3; ++i) schemacheck_schema_free(schemas[i]);
  schemacheck_diagnostics_free(errors);
  schemacheck_registry_changes_free(changes);
  schemacheck_registry_free(after);
  schemacheck_registry_free(before);
  return status;
}

int main(int argc, char** argv) {
  const char text[] = "lab::f(Tensor(a) x, int n=1, *, str mode='fast') -> (Tensor(a), int)";
  schemacheck_diagnostics* errors;
  long failures = 0;
  assert(schemacheck_parse(text, sizeof text - 1, NULL, &other, &errors) == SCHEMACHECK_OK);
  for (int i = 1; i < argc; ++i) {
    failures += fail_each_allocation(use_schema, argv[i]);
    failures += fail_each_allocation(use_registries, argv[i]);
  }
  printf("%ld\n", failures);
  return 0;
}

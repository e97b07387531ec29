/* Rules, registries and calls, rightly and wrongly. */
#include "checks.h"

static void add(schemacheck_registry* registry, const char* text) {
  schemacheck_schema* schema;
  schemacheck_diagnostics* errors;
  OK(parse(text, strlen(text), NULL, &schema, &errors));
  OK(registry_add(registry, schema, "lab"));
  INVALID(registry_add(registry, schema, "lab"));
  NULL_ERROR(registry_add(registry, schema, NULL));
  schemacheck_schema_free(schema);
}

static void lists_rules(void) {
  schemacheck_rule_info rule;
  OK(rule_get(schemacheck_rule_count() - 1, &rule));
  INVALID(rule_get(schemacheck_rule_count(), &rule));
  OK(rule_find("prefer-symint", &rule));
  assert(IS(rule.group, "style") && rule.severity == SCHEMACHECK_SEVERITY_WARNING);
  assert(!rule.on_by_default && rule.summary.size > 0 && rule.bad.size > 0);
  INVALID(rule_find("style", &rule));
  assert(rule.code.data == NULL);
  NULL_ERROR(rule_find(NULL, &rule));
  NULL_ERROR(rule_get(0, NULL));
}

static void compares_registries(void) {
  schemacheck_registry *before, *after;
  schemacheck_registry_changes* changes;
  schemacheck_operator_change_info change;
  schemacheck_change_info first;
  size_t count;
  OK(registry_new(&before));
  OK(registry_new(&after));
  add(before, "blur(Tensor x, int radius=1) -> Tensor");
  add(after, "lab::blur(Tensor x, int radius=2) -> Tensor");
  add(after, "crop.out(Tensor x) -> Tensor");
  OK(registry_compare(before, after, &changes));
  schemacheck_registry_free(before);
  schemacheck_registry_free(after);

  OK(registry_changes_count(changes, &count));
  OK(registry_changes_get(changes, 0, &change));
  OK(comparison_change(change.comparison, 0, &first));
  assert(count == 2 && change.status == SCHEMACHECK_OPERATOR_CHANGED);
  assert(IS(first.code, "default-changed") && first.breaking);
  OK(registry_changes_get(changes, 1, &change));
  assert(IS(change.name, "lab::crop.out") && change.status == SCHEMACHECK_OPERATOR_ADDED);
  INVALID(registry_changes_get(changes, 2, &change));
  schemacheck_registry_changes_free(changes);
}

static schemacheck_registry* two_overloads(void) {
  schemacheck_registry* registry;
  OK(registry_new(&registry));
  add(registry, "gain.by(Tensor x, Tensor by) -> Tensor");
  add(registry, "gain(Tensor x, float by, *, bool clip=True) -> Tensor");
  return registry;
}

static void binds_to_the_overload_that_fits(void) {
  const schemacheck_call_argument arguments[] = {{NULL, NULL}, {"by", "int"}};
  const schemacheck_call call = {arguments, 2, 1, true};
  schemacheck_registry* registry = two_overloads();
  schemacheck_binding* binding;
  schemacheck_binding_info info;
  schemacheck_bound_argument_info bound;
  schemacheck_mismatch_info mismatch;
  schemacheck_schema_info schema;
  INVALID(registry_bind_call(registry, "gain", &call, NULL, &binding));
  OK(registry_bind_call(registry, "lab::gain", &call, NULL, &binding));
  schemacheck_registry_free(registry);

  OK(binding_describe(binding, &info));
  OK(schema_describe(info.schema, &schema));
  assert(schema.argument_count == 3 && info.mismatch_count == 1);
  OK(binding_argument(binding, 1, &bound));
  assert(bound.argument == 1 && !bound.uses_default);
  OK(binding_argument(binding, 2, &bound));
  assert(bound.uses_default);
  OK(binding_mismatch(binding, 0, &mismatch));
  assert(IS(mismatch.overload, "by") && mismatch.kind == SCHEMACHECK_MISMATCH_WRONG_TYPE);
  assert(mismatch.has_argument && mismatch.argument == 1);
  schemacheck_binding_free(binding);
}

static void says_why_a_call_does_not_fit(void) {
  schemacheck_call call = {NULL, 0, 0, false};
  schemacheck_registry* registry = two_overloads();
  schemacheck_schema *found, *second;
  schemacheck_binding* binding;
  schemacheck_binding_info info;
  schemacheck_bound_argument_info bound;
  schemacheck_mismatch_info mismatch;
  size_t count;
  bool equal;
  OK(registry_count(registry, &count));
  INVALID(registry_get(registry, count, &second));
  INVALID(registry_find(registry, "lab::gain", "out", &found));
  OK(registry_get(registry, 1, &second));
  OK(registry_find(registry, "lab::gain", "default", &found));
  schemacheck_registry_free(registry);
  OK(equal(found, second, &equal));
  assert(equal && count == 2);

  OK(bind_call(found, &call, NULL, &binding));
  OK(binding_describe(binding, &info));
  OK(binding_mismatch(binding, 0, &mismatch));
  assert(info.schema == NULL && mismatch.kind == SCHEMACHECK_MISMATCH_MISSING_ARGUMENT);
  assert(mismatch.has_parameter && mismatch.parameter == 0 && !mismatch.has_argument);
  INVALID(binding_argument(binding, 0, &bound));
  schemacheck_binding_free(binding);
  call.argument_count = 1;
  NULL_ERROR(bind_call(found, &call, NULL, &binding));
  assert(binding == NULL);
  schemacheck_schema_free(found);
  schemacheck_schema_free(second);
}

int main(void) {
  lists_rules();
  compares_registries();
  binds_to_the_overload_that_fits();
  says_why_a_call_does_not_fit();
  return 0;
}

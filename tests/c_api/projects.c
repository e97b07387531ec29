/* Checks the project in the current folder, which test_from_c.py writes. */
#include "checks.h"

static schemacheck_report* check(const char* key, const char* value) {
  const char list[] = "\xEF\xBB\xBFlab::g(Tensor x, Tensor x) -> Tensor\n";
  schemacheck_checker* checker;
  schemacheck_report* report;
  OK(checker_new(&checker));
  OK(checker_set_config(checker, ""));
  OK(checker_set(checker, key, value));
  OK(checker_add_path(checker, "csrc"));
  OK(checker_add_text(checker, "more.txt", list, sizeof list - 1));
  NULL_ERROR(checker_add_path(checker, NULL));
  OK(checker_check(checker, &report));
  schemacheck_checker_free(checker);
  return report;
}

static void reads_a_report(void) {
  schemacheck_report* report = check("select", "correctness");
  schemacheck_report_info whole;
  schemacheck_file_diagnostic_info found;
  schemacheck_file_note_info note;
  schemacheck_file_operator_info defined;
  schemacheck_schema_info schema;
  schemacheck_edit_info edit;
  OK(report_describe(report, &whole));
  assert(!whole.passed && whole.diagnostic_count == 2 && whole.operator_count == 2);

  OK(report_diagnostic(report, 0, &found));
  assert(IS(found.diagnostic.code, "misread-number") && IS(found.place.file, "csrc/ops.cpp"));
  assert(found.place.line == 1 && found.place.column == 40 && found.diagnostic.fix_is_safe);
  OK(report_edit(report, 0, 0, &edit));
  assert(edit.span.begin == 39 && edit.span.end == 43 && IS(edit.text, "16"));
  INVALID(report_edit(report, 2, 0, &edit));
  OK(report_note(report, 1, 0, &note));
  assert(note.has_place && note.place.column == 15 && note.place.bytes.begin == 17);

  OK(report_operator(report, 0, &defined));
  OK(schema_describe(defined.schema, &schema));
  assert(IS(schema.name, "lab::f") && defined.origin == SCHEMACHECK_ORIGIN_WRITTEN);
  schemacheck_report_free(report);
}

static void renders(void) {
  schemacheck_report* report = check("ignore", "duplicate-argument");
  schemacheck_string text;
  INVALID(report_render(report, 5, &text));
  OK(report_render(report, SCHEMACHECK_FORMAT_SHORT, &text));
  assert(
      !strcmp(text.data, "csrc/ops.cpp:1:40: error[misread-number]: PyTorch reads `0x10` as 0\n"));
  schemacheck_string_free(&text);
  schemacheck_report_free(report);
}

static void fails_on_a_bad_setting(void) {
  schemacheck_report* report = check("selct", "all");
  schemacheck_report_info whole;
  schemacheck_view failure;
  OK(report_describe(report, &whole));
  OK(report_failure(report, 0, &failure));
  assert(!whole.passed && whole.failure_count == 1 && whole.diagnostic_count == 0);
  assert(IS(failure, "unknown setting `selct`; did you mean `select`?"));
  schemacheck_report_free(report);
}

static void shows(void) {
  const char text[] =
      "import torch, acme\n"
      "@torch.library.custom_op('lab::g', mutates_args=(), device_types='cpu')\n"
      "def g(x: torch.Tensor, n: int) -> torch.Tensor: return acme.mix(x)\n"
      "torch.ops.lab.g(x, 1)\n"
      "torch.library.define(acme.name(), acme.schema())\n";
  schemacheck_checker* checker;
  schemacheck_report* report;
  schemacheck_profile_counts counts;
  schemacheck_profile_info op;
  schemacheck_bound_function_info bound;
  schemacheck_place caller;
  schemacheck_argument_profile_info argument;
  schemacheck_result_profile_info result;
  schemacheck_skipped_info skipped;
  OK(checker_new(&checker));
  OK(checker_add_text(checker, "ops.py", text, sizeof text - 1));
  OK(checker_show(checker, &report));
  schemacheck_checker_free(checker);
  OK(report_profile_counts(report, &counts));
  assert(counts.profile_count == 1 && counts.skipped_count == 1);
  OK(report_profile(report, 0, &op));
  assert(IS(op.name, "lab::g") && op.origin == SCHEMACHECK_ORIGIN_HINTS && op.argument_count == 2);
  OK(report_profile_binding(report, 0, 0, &bound));
  assert(bound.role == SCHEMACHECK_ROLE_KERNEL && IS(bound.key, "CPU") && IS(bound.function, "g"));
  OK(report_profile_caller(report, 0, 0, &caller));
  assert(IS(caller.file, "ops.py") && caller.line == 4);
  OK(report_profile_argument(report, 0, 0, &argument));
  assert(argument.verdict == SCHEMACHECK_VERDICT_UNKNOWN && argument.reason.place.line == 3);
  assert(IS(argument.unmodelled, "acme.mix"));
  OK(report_profile_argument(report, 0, 1, &argument));
  assert(argument.verdict == SCHEMACHECK_VERDICT_NO_TENSOR && IS(argument.reason.message, ""));
  INVALID(report_profile_argument(report, 0, 2, &argument));
  INVALID(report_profile_argument(report, 1, 0, &argument));
  OK(report_profile_result(report, 0, 0, &result));
  assert(result.verdict == SCHEMACHECK_RESULT_NO_FAKE);
  OK(report_skipped(report, 0, &skipped));
  assert(skipped.reason.place.line == 5);
  schemacheck_report_free(report);
}

int main(void) {
  shows();
  reads_a_report();
  renders();
  fails_on_a_bad_setting();
  return 0;
}

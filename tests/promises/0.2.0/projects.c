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

int main(void) {
  reads_a_report();
  renders();
  fails_on_a_bad_setting();
  return 0;
}

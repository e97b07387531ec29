#include <string>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/checker.hpp>

#include "fuzz/c_api/mirror.hpp"

namespace schemacheck::fuzz {
namespace {

constexpr std::string_view project_form = R"(Tensor run(Tensor x) {{ return x.zero_(); }}
TORCH_LIBRARY(lab, m) {{ m.def(R"x({})x", &run); }})";

bool is_same_place(const schemacheck_place& c, const FilePlace& place) {
  return same(c.file, place.file) && c.line == place.line && c.column == place.column &&
         c.end_line == place.end_line && c.end_column == place.end_column &&
         same(c.bytes, place.bytes);
}

template <typename Job>
Owned<schemacheck_report> run_in_c(Job job, const CheckerOptions& options, const Files& files) {
  const Owned<schemacheck_checker> checker(result_of<schemacheck_checker*>(schemacheck_checker_new),
                                           schemacheck_checker_free);
  std::vector statuses{schemacheck_checker_set_config(checker.get(), "")};
  for (const auto& [key, values] : options.settings) {
    statuses.push_back(schemacheck_checker_set(checker.get(), key.c_str(), values[0].c_str()));
  }
  for (const auto& [path, text] : files.texts) {
    statuses.push_back(
        schemacheck_checker_add_text(checker.get(), path.c_str(), text.data(), text.size()));
  }
  for (const schemacheck_status status : statuses) {
    require(status == SCHEMACHECK_OK, "a checker takes settings and texts");
  }
  return {result_of<schemacheck_report*>(job, checker.get()), schemacheck_report_free};
}

void require_same_findings(const schemacheck_report* c, const std::vector<FileDiagnostic>& all) {
  const auto require_same_note = [](const schemacheck_file_note_info& info, const FileNote& note) {
    require(same(info.message, note.message) && info.has_place == note.place.has_value() &&
                (!note.place || is_same_place(info.place, *note.place)),
            "C gets the same note of a finding");
  };
  const auto require_same = [&](const schemacheck_file_diagnostic_info& info,
                                const FileDiagnostic& one) {
    require(same(info.diagnostic.message, one.message) && is_same_place(info.place, one.place),
            "C gets the same finding");
    const auto index = static_cast<std::size_t>(&one - all.data());
    for_each_pair<schemacheck_file_note_info>(one.notes, require_same_note, schemacheck_report_note,
                                              c, index);
    for_each_pair<schemacheck_edit_info>(one.fix.value_or(Fix{}).edits, require_same_edit,
                                         schemacheck_report_edit, c, index);
  };
  for_each_pair<schemacheck_file_diagnostic_info>(all, require_same, schemacheck_report_diagnostic,
                                                  c);
}

/// Each C enumeration of verdicts starts with the constant for none.
bool is_same_verdict(const auto& c, const auto& judged) {
  return static_cast<int>(c.verdict) ==
             (judged.verdict ? static_cast<int>(*judged.verdict) + 1 : 0) &&
         same(c.reason.message, judged.reason ? judged.reason->message : "");
}

void require_same_profiles(const schemacheck_report* c, const ShowReport& shown) {
  const auto require_same_verdict = [](const auto& info, const auto& judged) {
    require(is_same_verdict(info, judged), "C gets the same verdict and reason");
  };
  const auto require_same_binding = [](const schemacheck_bound_function_info& info,
                                       const BoundFunction& bound) {
    require(same(info.function, bound.function) && is_same_place(info.place, bound.place),
            "C gets the same binding");
  };
  const auto require_same_caller = [](const schemacheck_place& info, const FilePlace& place) {
    require(is_same_place(info, place), "C gets the same caller");
  };
  const auto require_same = [&](const schemacheck_profile_info& info, const OperatorProfile& op) {
    require(same(info.name, op.name) && same(info.suggested_fake, op.suggested_fake),
            "C gets the same profile");
    const auto index = static_cast<std::size_t>(&op - shown.operators.data());
    for_each_pair<schemacheck_bound_function_info>(op.bindings, require_same_binding,
                                                   schemacheck_report_profile_binding, c, index);
    for_each_pair<schemacheck_place>(op.callers, require_same_caller,
                                     schemacheck_report_profile_caller, c, index);
    for_each_pair<schemacheck_argument_profile_info>(op.arguments, require_same_verdict,
                                                     schemacheck_report_profile_argument, c, index);
    for_each_pair<schemacheck_result_profile_info>(op.results, require_same_verdict,
                                                   schemacheck_report_profile_result, c, index);
  };
  const auto require_same_skip = [](const schemacheck_skipped_info& info,
                                    const SkippedDefinition& one) {
    require(same(info.reason.message, one.reason.message), "C skips for the same reason");
  };
  for_each_pair<schemacheck_profile_info>(shown.operators, require_same, schemacheck_report_profile,
                                          c);
  for_each_pair<schemacheck_skipped_info>(shown.skipped, require_same_skip,
                                          schemacheck_report_skipped, c);
}

}  // namespace

void require_same_report(std::string_view text) {
  const Files files{.texts = {{"ops.cpp", fmt::format(project_form, text)}}};
  const CheckerOptions options{.settings = {{"jobs", {"1"}}, {"require-schemas", {"true"}}},
                               .isolated = true};
  const Report report = Checker(options).check(files);
  const Owned<schemacheck_report> c = run_in_c(schemacheck_checker_check, options, files);
  require(result_of<schemacheck_report_info>(schemacheck_report_describe, c.get()).passed ==
              report.passed,
          "C gets the same verdict on a project");
  require_same_findings(c.get(), report.diagnostics);
  const auto require_same_operator = [](const schemacheck_file_operator_info& info,
                                        const FileOperator& found) {
    require(is_same_place(info.place, found.place), "C finds an operator at the same place");
  };
  const auto require_same_failure = [](schemacheck_view message, const std::string& failure) {
    require(same(message, failure), "C gets the same failure");
  };
  for_each_pair<schemacheck_file_operator_info>(report.operators, require_same_operator,
                                                schemacheck_report_operator, c.get());
  for_each_pair<schemacheck_view>(report.failures, require_same_failure, schemacheck_report_failure,
                                  c.get());
  require_same_profiles(run_in_c(schemacheck_checker_show, options, files).get(),
                        Checker(options).show(files));
  const auto format = static_cast<int>(text.size() % (SCHEMACHECK_FORMAT_GITHUB + 1));
  require_same_string(result_of<schemacheck_string>(schemacheck_report_render, c.get(), format),
                      report.render(static_cast<OutputFormat>(format)));
}

}  // namespace schemacheck::fuzz

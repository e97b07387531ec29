#include <memory>
#include <span>

#include "c_api/boundary.hpp"
#include "c_api/project/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

static_assert(same_value(SCHEMACHECK_ROLE_OTHER, BoundFunction::Role::Other) &&
              same_value(SCHEMACHECK_VERDICT_WRITTEN - 1, ArgumentProfile::Verdict::Written) &&
              same_value(SCHEMACHECK_RESULT_UNKNOWN - 1, ResultProfile::Verdict::Unknown));

schemacheck_reason describe_reason(const std::optional<Reason>& reason) {
  if (!reason) return {to_c(""), {.file = to_c("")}};
  return {to_c(reason->message), describe_place(reason->place)};
}

schemacheck_tensor_profile describe_tensor(const std::optional<TensorProfile>& tensor) {
  if (!tensor) return {to_c(""), to_c(""), to_c(""), to_c("")};
  return {to_c(tensor->dtype), to_c(tensor->device), to_c(tensor->shape), to_c(tensor->strides)};
}

/// Each C enumeration starts with the constant for no verdict.
template <typename Constant>
Constant verdict_of(const auto& judged) {
  return static_cast<Constant>(judged.verdict ? static_cast<int>(*judged.verdict) + 1 : 0);
}

template <typename Info, typename Part>
schemacheck_status produce_part(Info* info, const schemacheck_report* report, size_t index,
                                std::vector<Part> OperatorProfile::*parts, size_t part_index,
                                auto describe) noexcept {
  const auto items = [&]() -> std::span<const Part> {
    if (index >= report->profiles.size()) return {};
    return report->profiles[index].*parts;
  };
  return produce_item(info, items, part_index, describe, report);
}

}  // namespace

schemacheck_status schemacheck_checker_show(const schemacheck_checker* checker,
                                            schemacheck_report** report) {
  const auto make = [&] {
    auto made = std::make_unique<schemacheck_report>();
    ShowReport shown = Checker(checker->options).show(checker->files);
    made->profiles = std::move(shown.operators);
    made->skipped = std::move(shown.skipped);
    static_cast<BasicReport&>(made->value) = std::move(shown);
    return made.release();
  };
  return produce(report, make, checker);
}

schemacheck_status schemacheck_report_profile_counts(const schemacheck_report* report,
                                                     schemacheck_profile_counts* counts) {
  const auto make = [&] {
    return schemacheck_profile_counts{report->profiles.size(), report->skipped.size()};
  };
  return produce(counts, make, report);
}

schemacheck_status schemacheck_report_profile(const schemacheck_report* report, size_t index,
                                              schemacheck_profile_info* info) {
  const auto describe = [](const OperatorProfile& op) -> schemacheck_profile_info {
    return {to_c(op.name),
            to_c(op.overload),
            to_c(op.text),
            describe_place(op.place),
            static_cast<schemacheck_origin>(op.origin),
            op.bindings.size(),
            op.callers.size(),
            op.arguments.size(),
            op.results.size(),
            to_c(op.suggested_fake)};
  };
  return produce_item(
      info, [&] { return std::span(report->profiles); }, index, describe, report);
}

schemacheck_status schemacheck_report_profile_binding(const schemacheck_report* report,
                                                      size_t index, size_t binding_index,
                                                      schemacheck_bound_function_info* info) {
  const auto describe = [](const BoundFunction& bound) -> schemacheck_bound_function_info {
    return {static_cast<schemacheck_role>(bound.role), to_c(bound.key), to_c(bound.function),
            describe_place(bound.place)};
  };
  return produce_part(info, report, index, &OperatorProfile::bindings, binding_index, describe);
}

schemacheck_status schemacheck_report_profile_caller(const schemacheck_report* report, size_t index,
                                                     size_t caller_index,
                                                     schemacheck_place* place) {
  return produce_part(place, report, index, &OperatorProfile::callers, caller_index,
                      describe_place);
}

schemacheck_status schemacheck_report_profile_argument(const schemacheck_report* report,
                                                       size_t index, size_t argument_index,
                                                       schemacheck_argument_profile_info* info) {
  const auto describe = [](const ArgumentProfile& one) -> schemacheck_argument_profile_info {
    return {to_c(one.name), verdict_of<schemacheck_verdict>(one), describe_reason(one.reason),
            to_c(one.unmodelled)};
  };
  return produce_part(info, report, index, &OperatorProfile::arguments, argument_index, describe);
}

schemacheck_status schemacheck_report_profile_result(const schemacheck_report* report, size_t index,
                                                     size_t result_index,
                                                     schemacheck_result_profile_info* info) {
  const auto describe = [](const ResultProfile& one) -> schemacheck_result_profile_info {
    return {verdict_of<schemacheck_result_verdict>(one), describe_reason(one.reason),
            describe_tensor(one.kernel), describe_tensor(one.fake)};
  };
  return produce_part(info, report, index, &OperatorProfile::results, result_index, describe);
}

schemacheck_status schemacheck_report_skipped(const schemacheck_report* report, size_t index,
                                              schemacheck_skipped_info* info) {
  const auto describe = [](const SkippedDefinition& one) -> schemacheck_skipped_info {
    return {to_c(one.name), {to_c(one.reason.message), describe_place(one.reason.place)}};
  };
  return produce_item(
      info, [&] { return std::span(report->skipped); }, index, describe, report);
}

#include "schema/compatibility/compare.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "schema/compatibility/changes.hpp"
#include "schema/compatibility/torch_verdicts.hpp"
#include "schema/names.hpp"
#include "support/quote.hpp"

namespace schemacheck {
namespace schema::compatibility {
namespace {

Change operator_removed(std::string_view name, const Schema& schema) {
  return {.code = "operator-removed",
          .breaking = true,
          .old_span = full_name_span(schema),
          .message = fmt::format("operator {} was removed", support::quote(name)),
          .advice =
              "every caller and saved program that names it fails; keep it as a wrapper "
              "until they have moved on"};
}

Change operator_added(std::string_view name, const Schema& schema) {
  return {.code = "operator-added",
          .new_span = full_name_span(schema),
          .message = fmt::format("operator {} was added", support::quote(name)),
          .advice = "existing callers are not affected"};
}

void find_variadic_changes(Versions& versions) {
  const auto report = [&](std::string_view list, bool gained, Span old_span, Span new_span) {
    versions.changes.push_back(
        {.code = "variadic-changed",
         .breaking = true,
         .breaks_forward = true,
         .old_span = old_span,
         .new_span = new_span,
         .message = fmt::format("the {} of {} {} end in `...`", list, versions.quoted_name,
                                gained ? "now" : "no longer"),
         .advice = "compiled callers lay out their values for the old form; keep it, and define "
                   "the new form under another name"});
  };
  const Schema& before = versions.before;
  const Schema& after = versions.after;
  if (before.is_vararg() != after.is_vararg()) {
    report("arguments", after.is_vararg(), before.arguments_span(), after.arguments_span());
  }
  if (before.is_varret() != after.is_varret()) {
    report("returns", after.is_varret(), before.returns_span(), after.returns_span());
  }
}

std::vector<Change> find_changes(std::string_view name, const Schema& before, const Schema& after) {
  // Nearly every operator is untouched, and this spares it the alignment.
  if (before.text() == after.text()) return {};
  Versions versions{support::quote(name), before, after,
                    align(before.arguments(), after.arguments(), Role::Argument),
                    align(before.returns(), after.returns(), Role::Return)};
  find_variadic_changes(versions);
  find_argument_changes(versions);
  find_return_changes(versions);
  find_alias_changes(versions);
  std::stable_sort(versions.changes.begin(), versions.changes.end(),
                   [](const Change& a, const Change& b) {
                     return a.new_span.value_or(Span{}).begin < b.new_span.value_or(Span{}).begin;
                   });
  return std::move(versions.changes);
}

/// Points one side of each change at a copy of its schema, which the change then owns.
std::vector<OperatorChange> owning(std::vector<OperatorChange> changes,
                                   const Schema* OperatorChange::*side) {
  struct Copy {
    Schema schema;
    std::shared_ptr<const void> other_side;
  };
  for (OperatorChange& change : changes) {
    if (change.*side == nullptr) continue;
    const auto copy = std::make_shared<const Copy>(Copy{*(change.*side), change.owner});
    change.*side = &copy->schema;
    change.owner = copy;
  }
  return changes;
}

}  // namespace

Span full_name_span(const Schema& schema) {
  return {schema.name_span().begin,
          schema.overload().empty() ? schema.name_span().end : schema.overload_span().end};
}

OperatorChange compare_operator(std::string name, const Schema* before, const Schema* after) {
  OperatorChange result{.name = std::move(name), .old_schema = before, .new_schema = after};
  Comparison& comparison = result.comparison;
  if (before != nullptr && after != nullptr) {
    comparison.changes = find_changes(result.name, *before, *after);
    comparison.torch_backward = torch_backward(*before, *after);
    comparison.torch_forward = torch_forward(*before, *after);
  } else if (before != nullptr) {
    result.status = OperatorChange::Status::Removed;
    comparison.changes.push_back(operator_removed(result.name, *before));
  } else if (after != nullptr) {
    result.status = OperatorChange::Status::Added;
    comparison.changes.push_back(operator_added(result.name, *after));
  }
  for (const Change& change : comparison.changes) {
    comparison.breaking = comparison.breaking || change.breaking;
    comparison.breaks_forward = comparison.breaks_forward || change.breaks_forward;
  }
  return result;
}

}  // namespace schema::compatibility

Comparison compare(const Schema& old_schema, const Schema& new_schema) {
  std::string name = schema::full_name(old_schema.name(), old_schema.overload());
  // Under another name it is another operator, and the old one is gone.
  const bool is_same = schema::compatibility::same_name(old_schema, new_schema);
  return schema::compatibility::compare_operator(std::move(name), &old_schema,
                                                 is_same ? &new_schema : nullptr)
      .comparison;
}

std::vector<OperatorChange> compare(const Registry& old_registry, const Registry& new_registry) {
  std::vector<OperatorChange> operators;
  const auto record = [&](const Registry::Entry& entry, const Schema* before, const Schema* after) {
    OperatorChange change = schema::compatibility::compare_operator(
        schema::full_name(entry.name, entry.schema.overload()), before, after);
    if (!change.comparison.changes.empty()) operators.push_back(std::move(change));
  };
  for (const Registry::Entry& entry : old_registry.entries()) {
    record(entry, &entry.schema, new_registry.find(entry.name, entry.schema.overload()));
  }
  for (const Registry::Entry& entry : new_registry.entries()) {
    if (old_registry.find(entry.name, entry.schema.overload()) == nullptr) {
      record(entry, nullptr, &entry.schema);
    }
  }
  return operators;
}

std::vector<OperatorChange> compare(const Registry&& old_registry, const Registry& new_registry) {
  return schema::compatibility::owning(compare(old_registry, new_registry),
                                       &OperatorChange::old_schema);
}

std::vector<OperatorChange> compare(const Registry& old_registry, const Registry&& new_registry) {
  return schema::compatibility::owning(compare(old_registry, new_registry),
                                       &OperatorChange::new_schema);
}

std::vector<OperatorChange> compare(const Registry&& old_registry, const Registry&& new_registry) {
  return schema::compatibility::owning(
      compare(old_registry, static_cast<const Registry&&>(new_registry)),
      &OperatorChange::old_schema);
}

}  // namespace schemacheck

#include <cstddef>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "schema/releases.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule tag_mismatch_rule{
    .code = "tag-mismatch",
    .group = "registration",
    .summary = "A schema that `Tag.out` or `Tag.inplace` refuses",
    .harm =
        "Python's `define` and `custom_op` check a tagged schema, and raise. libtorch loads a C++ "
        "definition unchecked, and `torch.compile` then trusts the tag.",
    .bad = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("double_(Tensor(a!) x) -> ()", tags=[torch.Tag.inplace]))py",
    .good = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("double_(Tensor(a!) x) -> Tensor(a!)", tags=[torch.Tag.inplace]))py",
    .limits =
        "libtorch loads a C++ definition unchecked, so there it is a warning. It is still an error "
        "if a supported release lacks the tag. Tags that are computed at run time are not read.",
};

namespace {

constexpr TorchRange releases_with_tags = schema::since({2, 13});

struct Refusal {
  Span span;
  std::string need;  // completes "`Tag.out` needs ..."
};

bool writes_same_sets(Argument returned, Argument argument) {
  const std::optional<Alias> ours = returned.alias();
  const std::optional<Alias> theirs = argument.alias();
  if (!ours || !theirs || !ours->is_write()) return false;
  NameIndex sets;
  for (const AliasSet set : theirs->before()) sets.add({set.name()});
  sets.sort();
  for (const AliasSet set : ours->before()) {
    if (!sets.contains(set.name())) return false;
  }
  return ours->before().size() == theirs->before().size();
}

Refusal needs_returned(Argument returned, Argument argument) {
  return {returned.type().span(),
          fmt::format("this return to be {}, with the same named set and `!`",
                      support::quote(argument.name()))};
}

std::optional<Refusal> refuse_out_tag(const Subject& subject) {
  std::size_t written = 0;
  for (const Argument argument : subject.arguments) {
    if (!argument.is_write()) continue;
    if (!argument.is_kwarg_only()) {
      return Refusal{argument.name_span(), "each written argument to come after `*`"};
    }
    if (!is_plain_tensor(argument)) {
      return Refusal{argument.type().span(), "each written argument to be a plain `Tensor`"};
    }
    ++written;
  }
  if (written == 0) return Refusal{subject.schema.arguments_span(), "a written argument"};
  if (written != subject.returns.size()) {
    return Refusal{subject.schema.returns_span(),
                   fmt::format("one return for each written argument: {}, not {}", written,
                               subject.returns.size())};
  }
  std::size_t position = 0;
  for (const Argument argument : subject.arguments) {
    if (!argument.is_write()) continue;
    const Argument returned = subject.returns[position++];
    if (!writes_same_sets(returned, argument)) return needs_returned(returned, argument);
  }
  return std::nullopt;
}

std::optional<Refusal> refuse_inplace_tag(const Subject& subject) {
  const char* const needs_first = "the first argument to be a positional, written, plain `Tensor`";
  if (subject.arguments.empty()) return Refusal{subject.schema.arguments_span(), needs_first};
  const Argument first = subject.arguments.front();
  if (first.is_kwarg_only() || !first.is_write() || !is_plain_tensor(first)) {
    return Refusal{first.span(), needs_first};
  }
  for (std::size_t i = 1; i < subject.arguments.size(); ++i) {
    if (!subject.arguments[i].is_write()) continue;
    return Refusal{alias_or_type_span(subject.arguments[i]),
                   "the first argument to be the only written one"};
  }
  if (subject.returns.size() != 1) {
    return Refusal{subject.schema.returns_span(), "the first argument as the only return"};
  }
  const Argument returned = subject.returns.front();
  if (is_plain_tensor(returned) && writes_same_sets(returned, first)) return std::nullopt;
  return needs_returned(returned, first);
}

void check_tag(const Subject& subject, std::string_view tag, const std::optional<Refusal>& refusal,
               Reporter& reporter) {
  const TorchRange range = subject.options.torch;
  if (refusal && schema::overlaps(releases_with_tags, range)) {
    Report report =
        reporter.report(refusal->span, fmt::format("`{}` needs {}", tag, refusal->need));
    if (!subject.evidence.has_checked_tags()) {
      report.severity(Severity::Warning)
          .note("libtorch loads it unchecked, but `torch.compile` trusts the tag");
    }
  } else if (!schema::covers(releases_with_tags, range)) {
    reporter
        .report(subject.schema.name_span(),
                fmt::format("PyTorch {} has no `{}`",
                            schema::describe_lacking(releases_with_tags, range), tag))
        .note(fmt::format("the tag is in PyTorch {}", schema::describe(releases_with_tags)));
  }
}

}  // namespace

void check_tag_mismatch(const Subject& subject, Reporter& reporter) {
  if (subject.options.has_out_tag) check_tag(subject, "Tag.out", refuse_out_tag(subject), reporter);
  if (subject.options.has_inplace_tag) {
    check_tag(subject, "Tag.inplace", refuse_inplace_tag(subject), reporter);
  }
}

}  // namespace schemacheck::detail::rules

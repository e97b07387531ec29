#include <cstddef>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/shapes.hpp"
#include "schema/releases.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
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

std::optional<Refusal> refuse_out_tag(const Context& context) {
  std::size_t written = 0;
  for (const Argument argument : context.arguments) {
    if (!argument.is_write()) continue;
    if (!argument.is_kwarg_only()) {
      return Refusal{argument.name_span(), "each written argument to come after `*`"};
    }
    if (!is_plain_tensor(argument)) {
      return Refusal{argument.type().span(), "each written argument to be a plain `Tensor`"};
    }
    ++written;
  }
  if (written == 0) return Refusal{context.schema.arguments_span(), "a written argument"};
  if (written != context.returns.size()) {
    return Refusal{context.schema.returns_span(),
                   fmt::format("one return for each written argument: {}, not {}", written,
                               context.returns.size())};
  }
  std::size_t position = 0;
  for (const Argument argument : context.arguments) {
    if (!argument.is_write()) continue;
    const Argument returned = context.returns[position++];
    if (!writes_same_sets(returned, argument)) return needs_returned(returned, argument);
  }
  return std::nullopt;
}

std::optional<Refusal> refuse_inplace_tag(const Context& context) {
  const char* const needs_first = "the first argument to be a positional, written, plain `Tensor`";
  if (context.arguments.empty()) return Refusal{context.schema.arguments_span(), needs_first};
  const Argument first = context.arguments.front();
  if (first.is_kwarg_only() || !first.is_write() || !is_plain_tensor(first)) {
    return Refusal{first.span(), needs_first};
  }
  for (std::size_t i = 1; i < context.arguments.size(); ++i) {
    if (!context.arguments[i].is_write()) continue;
    return Refusal{alias_or_type_span(context.arguments[i]),
                   "the first argument to be the only written one"};
  }
  if (context.returns.size() != 1) {
    return Refusal{context.schema.returns_span(), "the first argument as the only return"};
  }
  const Argument returned = context.returns.front();
  if (is_plain_tensor(returned) && writes_same_sets(returned, first)) return std::nullopt;
  return needs_returned(returned, first);
}

void check_tag(Context& context, std::string_view tag, const std::optional<Refusal>& refusal) {
  const TorchRange range = context.options.torch;
  if (refusal && schema::overlaps(releases_with_tags, range)) {
    context.report("tag-mismatch", refusal->span, fmt::format("`{}` needs {}", tag, refusal->need));
  } else if (!schema::covers(releases_with_tags, range)) {
    context
        .report("tag-mismatch", context.schema.name_span(),
                fmt::format("PyTorch {} has no `{}`",
                            schema::describe_lacking(releases_with_tags, range), tag))
        .note(fmt::format("the tag is in PyTorch {}", schema::describe(releases_with_tags)));
  }
}

}  // namespace

void check_tag_mismatch(Context& context) {
  if (context.options.has_out_tag) check_tag(context, "Tag.out", refuse_out_tag(context));
  if (context.options.has_inplace_tag) {
    check_tag(context, "Tag.inplace", refuse_inplace_tag(context));
  }
}

}  // namespace schemacheck::lint

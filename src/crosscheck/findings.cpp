#include "crosscheck/findings.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

/// The `Tensor` inside `Tensor?[]` and the like.
std::optional<Type> tensor_in(Type type) {
  while (type.kind() == TypeKind::List || type.kind() == TypeKind::Optional) {
    type = type.elements().front();
  }
  return type.kind() == TypeKind::Tensor ? std::optional(type) : std::nullopt;
}

/// A letter that starts no alias annotation of the schema.
std::optional<char> unused_alias_set(std::string_view schema) {
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    const auto is_followed_by = [&](char next) {
      return schema.find(fmt::format("({}{}", letter, next)) != std::string_view::npos;
    };
    if (!is_followed_by('!') && !is_followed_by(')') && !is_followed_by(' ') &&
        !is_followed_by('|')) {
      return letter;
    }
  }
  return std::nullopt;
}

/// The insertion that marks the argument as written, where its type is spelt in the usual way.
std::optional<Edit> write_mark(const Schema& schema, Argument argument) {
  constexpr std::string_view tensor = "Tensor";
  const std::string_view spelling = argument.span().in(schema.text());
  if (!spelling.starts_with(tensor)) return std::nullopt;
  const auto insert = [&](std::size_t offset, std::string text) {
    const auto at = static_cast<std::uint32_t>(argument.span().begin + offset);
    return Edit{{at, at}, std::move(text)};
  };
  if (argument.alias()) {
    const std::size_t close = spelling.find_first_of(")-");
    if (close == std::string_view::npos || spelling[close] != ')') return std::nullopt;
    return insert(close, "!");
  }
  const std::optional<char> set = unused_alias_set(schema.text());
  return set ? std::optional(insert(tensor.size(), fmt::format("({}!)", *set))) : std::nullopt;
}

}  // namespace

support::Finding make_finding(std::string_view code, support::FileId file, Span span,
                              std::string message) {
  const Rule& rule = *find_rule(code);
  return {file, Diagnostic{rule.code, rule.severity, span, std::move(message)}};
}

void add_note(support::Finding& finding, Note::Kind kind, std::string message) {
  finding.diagnostic.notes.push_back({kind, std::move(message)});
}

bool is_unmarked_tensor(Argument argument) {
  for (std::optional<Alias> alias = argument.alias(); alias; alias = alias->element()) {
    if (alias->is_write()) return false;
  }
  return tensor_in(argument.type()).has_value();
}

support::Finding unmarked_write(const Operator& op, Argument argument, support::Related write) {
  const support::MappedText& text = op.definition->schema;
  support::Finding finding = make_finding(
      "unmarked-write", op.file,
      text.to_file(Span{argument.span().begin, argument.name_span().end}),
      fmt::format("the kernel of {} writes {}, which the schema does not mark with `!`",
                  support::quote(op.name.display()), support::quote(argument.name())));
  add_note(finding, Note::Kind::Context,
           "`torch.compile` trusts the schema, and may drop or reorder the write");
  add_note(finding, Note::Kind::Help, "mark the argument as written, as in `Tensor(a!)`");
  if (std::optional<Edit> mark = write_mark(*op.schema, argument)) {
    finding.diagnostic.fix = text.to_file(Fix{false, {std::move(*mark)}});
  }
  finding.related.push_back(std::move(write));
  return finding;
}

}  // namespace schemacheck::crosscheck

#include "registration/cpp/expression.hpp"

#include <algorithm>
#include <utility>

#include "support/ascii.hpp"
#include "syntax/cpp/literal.hpp"

namespace schemacheck::registration::cpp {
namespace {

constexpr unsigned most_text_wrappers = 8;

/// The text of an expression's literals, with `{}` for whatever stands between them.
std::string with_holes(Tokens expression) {
  std::string text;
  for (const Token& token : expression) {
    const std::optional<MappedText> value = syntax::cpp::join_literals({&token, 1});
    text += value ? value->text() : "{}";
  }
  return text;
}

}  // namespace

std::optional<Reference> as_reference(Tokens tokens) {
  std::size_t end = 0;
  Reference reference{read_name(tokens, end), {}};
  if (reference.name.parts.empty()) return std::nullopt;
  std::size_t length = end;
  while (tokens[length - 1].text.data() != reference.name.parts.back().data()) --length;
  reference.path = tokens.first(length);
  if (end - length > 2) reference.template_arguments = tokens.subspan(length + 1, end - length - 2);
  if (end == tokens.size()) return reference;
  if (!tokens[end].is("(") || !tokens.back().is(")") || after_group(tokens, end) != tokens.size()) {
    return std::nullopt;
  }
  reference.arguments = tokens.subspan(end + 1, tokens.size() - end - 2);
  return reference;
}

Tokens without_parentheses(Tokens tokens) {
  for (unsigned i = 0; i < most_text_wrappers && tokens.size() > 2 && tokens[0].is("(") &&
                       tokens.back().is(")") && after_group(tokens, 0) == tokens.size();
       ++i) {
    tokens = tokens.subspan(1, tokens.size() - 2);
  }
  return tokens;
}

Tokens unwrap_text(Tokens tokens) {
  for (unsigned i = 0; i < most_text_wrappers; ++i) {
    tokens = without_parentheses(tokens);
    const std::optional<Reference> call = as_reference(tokens);
    if (!call || !call->arguments || call->arguments->empty() ||
        !call->last().is_any({"schema", "TORCH_SELECTIVE_SCHEMA", "TORCH_SELECTIVE_NAME"})) {
      break;
    }
    tokens = split_at_commas(*call->arguments, syntax::cpp::Angles::Ignore).front();
  }
  return tokens;
}

std::optional<MappedText> static_text(Tokens expression) {
  return join_literals(unwrap_text(expression));
}

std::optional<MappedText> text_of(const Files& files, const Context& context, Tokens expression) {
  const std::optional<Reference> name = as_reference(unwrap_text(expression));
  if (!name || name->arguments) return static_text(expression);
  const Declarations found =
      Resolver(files).resolve(context, name->name, Resolver::Wanted::Anything).found;
  if (found.size() != 1 || !found[0]->is(DeclarationKind::Constant)) return std::nullopt;
  const Tokens value = found[0]->head.initialisers;
  const bool is_list = value.size() > 2 && value[0].is("{");
  return static_text(is_list ? value.subspan(1, value.size() - 2) : value);
}

std::string name_pattern_of(Tokens expression) {
  const auto is_choice = [](const Token& token) { return token.is("?"); };
  if (std::ranges::any_of(expression, is_choice)) return "*";
  std::string pattern;
  int open_braces = 0;
  for (const char c : with_holes(unwrap_text(expression))) {
    if (c == '{' && open_braces++ == 0 && !pattern.ends_with('*')) pattern += '*';
    if (c == '}' && open_braces > 0) --open_braces;
    if (open_braces > 0 || c == '}') continue;
    if (c == '(') break;
    if (!support::is_word_part(c) && c != ':' && c != '.') return "*";
    pattern += c;
  }
  return pattern.empty() ? "*" : pattern;
}

}  // namespace schemacheck::registration::cpp

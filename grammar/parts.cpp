// Parts become a schema by way of its text, so the grammar alone decides what is valid.

#include <schemacheck/parts.hpp>

#include <algorithm>

#include <schemacheck/format.hpp>

#include "grammar/advice/draft.hpp"
#include "grammar/codes.hpp"
#include "grammar/tokens.hpp"

namespace schemacheck {
namespace grammar {
namespace {

/// Where the annotation of a type's first word or container belongs: before any `[]` or `?`.
std::size_t end_of_atom(std::string_view type) {
  int depth = 0;
  for (std::size_t i = 0; i < type.size(); ++i) {
    depth += static_cast<int>(type[i] == '(') - static_cast<int>(type[i] == ')');
    if (depth == 0 && (type[i] == '[' || type[i] == '?')) return i;
  }
  return type.size();
}

/// A type or an annotation, with canonical spacing and no comments.
std::string respell(const Schema& schema, Span span) {
  std::string text;
  for (Token token = next_token(schema.text(), span.begin);
       !token.is(TokenKind::End) && token.span.end <= span.end;
       token = next_token(schema.text(), token.span.end)) {
    text += token.is(TokenKind::Arrow) ? " -> " : token.is(',') ? ", " : token.text;
  }
  return text;
}

ArgumentParts split_argument(const Schema& schema, Argument argument) {
  const Span type{argument.span().begin, argument.name_span().begin};
  ArgumentParts parts{.type = respell(schema, type),
                      .name = std::string(argument.name()),
                      .kwarg_only = argument.is_kwarg_only()};
  if (const auto value = argument.default_value()) parts.default_value = value->spelling();
  // An annotation after `[]` stays in the type.
  for (std::optional<Alias> alias = argument.alias(); alias; alias = alias->element()) {
    const Span span = alias->span();
    if (span.empty()) continue;
    const std::string atom = respell(schema, {type.begin, span.begin});
    if (end_of_atom(atom) != atom.size()) continue;
    parts.alias = span.size() == 1 ? "!" : respell(schema, {span.begin + 1, span.end - 1});
    parts.type = atom + respell(schema, {span.end, type.end});
  }
  return parts;
}

std::vector<ArgumentParts> split_arguments(const Schema& schema, Range<Argument> arguments) {
  std::vector<ArgumentParts> parts;
  for (const Argument argument : arguments) parts.push_back(split_argument(schema, argument));
  return parts;
}

std::string_view without_blanks_around(std::string_view part) {
  part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
  return part.substr(0, part.find_last_not_of(' ') + 1);
}

/// The text of some parts, and where each must be found again once that is parsed.
class Assembly {
 public:
  explicit Assembly(const SchemaParts& parts) {
    name_ = append(parts.name);
    if (!parts.overload.empty()) text += '.';
    overload_ = append(parts.overload);
    text += '(';
    append_arguments(parts);
    text += ") -> ";
    append_returns(parts);
  }

  /// The first part that the parser did not read as it was meant.
  [[nodiscard]] std::optional<Span> find_spill(const Schema& schema) const {
    if (schema.name_span() != name_) return name_;
    if (schema.overload_span() != overload_) return overload_;
    if (const auto spill = find_spill(arguments_, schema.arguments())) return spill;
    return find_spill(returns_, schema.returns());
  }

  std::string text;

 private:
  struct Slot {
    const ArgumentParts& parts;
    Span whole;
    Span name;
  };

  static std::optional<Span> find_spill(const std::vector<Slot>& slots, Range<Argument> parsed) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto& [parts, whole, name] = slots[i];
      if (i == parsed.size() || parsed[i].span() != whole || parsed[i].name_span() != name ||
          parsed[i].is_kwarg_only() != parts.kwarg_only ||
          parts.alias.find_first_of("()") != std::string::npos) {
        return whole;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(text.size()); }

  Span append(std::string_view part) {
    const std::uint32_t begin = end();
    text += without_blanks_around(part);
    return {begin, end()};
  }

  Slot append_slot(const ArgumentParts& parts) {
    const std::uint32_t begin = end();
    const std::string_view type = parts.type;
    append(type.substr(0, end_of_atom(type)));
    if (!parts.alias.empty()) text += parts.alias == "!" ? "!" : '(' + parts.alias + ')';
    append(type.substr(end_of_atom(type)));
    if (!parts.name.empty()) text += ' ';
    const Span name = append(parts.name);
    if (parts.default_value) {
      text += '=';
      append(*parts.default_value);
    }
    return {parts, {begin, end()}, name};
  }

  void append_arguments(const SchemaParts& parts) {
    for (const bool kwarg_only : {false, true}) {
      bool needs_star = kwarg_only;
      for (const ArgumentParts& argument : parts.arguments) {
        if (argument.kwarg_only != kwarg_only) continue;
        if (!arguments_.empty()) text += ", ";
        if (std::exchange(needs_star, false)) text += "*, ";
        arguments_.push_back(append_slot(argument));
      }
    }
    if (parts.is_vararg) text += arguments_.empty() ? "..." : ", ...";
  }

  void append_returns(const SchemaParts& parts) {
    const bool is_bare =
        parts.returns.size() + static_cast<std::size_t>(parts.is_varret) == 1 &&
        (parts.is_varret || !without_blanks_around(parts.returns[0].type).starts_with('('));
    if (!is_bare) text += '(';
    for (const ArgumentParts& result : parts.returns) {
      if (!returns_.empty()) text += ", ";
      returns_.push_back(append_slot(result));
    }
    if (parts.is_varret) text += returns_.empty() ? "..." : ", ...";
    if (!is_bare) text += ')';
  }

  Span name_;
  Span overload_;
  std::vector<Slot> arguments_;
  std::vector<Slot> returns_;
};

}  // namespace
}  // namespace grammar

ArgumentParts* SchemaParts::find(std::string_view argument_name) noexcept {
  const auto found = std::ranges::find(arguments, argument_name, &ArgumentParts::name);
  return found == arguments.end() ? nullptr : &*found;
}

std::string SchemaParts::text() const { return grammar::Assembly(*this).text; }

SchemaParts parts_of(const Schema& schema) {
  return {.name = std::string(schema.name()),
          .overload = std::string(schema.overload()),
          .arguments = grammar::split_arguments(schema, schema.arguments()),
          .returns = grammar::split_arguments(schema, schema.returns()),
          .is_vararg = schema.is_vararg(),
          .is_varret = schema.is_varret()};
}

ParseResult build(const SchemaParts& parts, const ParseOptions& options) {
  const grammar::Assembly assembly(parts);
  ParseResult parsed = parse(assembly.text, options);
  if (!parsed) return parsed;
  if (const std::optional<Span> spill = assembly.find_spill(*parsed)) {
    return ParseResult(std::vector<Diagnostic>{
        grammar::advice::error(grammar::codes::syntax_error, *spill,
                               "{} does not read back as the parts that it was made of",
                               support::quote(spill->in(assembly.text)))
            .help("give each name, type, annotation and default as a part of its own")});
  }
  return parse(format(*parsed), options);
}

}  // namespace schemacheck

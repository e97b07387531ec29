#include "syntax/cpp/condition.hpp"

#include "syntax/cpp/literal.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr unsigned deepest_condition = 16;

bool is_enclosed(Tokens tokens) {
  return tokens.size() > 2 && tokens[0].is("(") && after_group(tokens, 0) == tokens.size();
}

std::vector<Tokens> operands_of(Tokens tokens, std::string_view sign) {
  std::vector<Tokens> operands;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += tokens[i].nesting();
    if (depth != 0 || !tokens[i].is(sign)) continue;
    operands.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  operands.push_back(tokens.subspan(start));
  return operands;
}

Condition negated(Condition condition) {
  if (condition.value) condition.value = !*condition.value;
  condition.is_negated = !condition.is_negated;
  return condition;
}

Condition is_defined(Tokens name, const SureMacro& sure) {
  if (is_enclosed(name)) name = name.subspan(1, 1);
  if (!name.empty() && (name[0].is("__cplusplus") || sure(name[0].text) != nullptr)) return {true};
  return {.key = "defined " + spelling_of(name)};
}

/// Whether `!` or `defined` before the tokens applies to all of them.
bool is_one_operand(Tokens tokens) {
  if (!tokens.empty() && tokens[0].is("defined")) tokens = tokens.subspan(1);
  return tokens.size() == 1 || is_enclosed(tokens);
}

std::optional<std::int64_t> value_of(const Token& token, const SureMacro& sure) {
  const Macro* macro = token.is_word() ? sure(token.text) : nullptr;
  Tokens value = macro != nullptr && !macro->is_function_like ? macro->body : Tokens(&token, 1);
  if (is_enclosed(value)) value = value.subspan(1, value.size() - 2);
  if (value.size() == 1 && value[0].is_any({"true", "false"})) return value[0].is("true") ? 1 : 0;
  return integer_value(value);
}

Condition evaluate(Tokens tokens, const SureMacro& sure, unsigned depth) {
  Condition unknown;
  for (const Token& token : tokens) unknown.key.append(token.text).push_back(' ');
  if (tokens.empty() || depth > deepest_condition || operands_of(tokens, "?").size() > 1) {
    return unknown;
  }
  for (const bool deciding : {true, false}) {
    const std::vector<Tokens> operands = operands_of(tokens, deciding ? "||" : "&&");
    if (operands.size() == 1) continue;
    bool is_known = true;
    for (const Tokens operand : operands) {
      const std::optional<bool> value = evaluate(operand, sure, depth + 1).value;
      if (value == deciding) return {deciding};
      is_known = is_known && value.has_value();
    }
    return is_known ? Condition{!deciding} : unknown;
  }
  if (is_enclosed(tokens)) return evaluate(tokens.subspan(1, tokens.size() - 2), sure, depth + 1);
  const Tokens rest = tokens.subspan(1);
  if (tokens[0].is("!") && is_one_operand(rest)) return negated(evaluate(rest, sure, depth + 1));
  if (tokens[0].is("defined") && is_one_operand(rest)) return is_defined(rest, sure);
  const std::optional<std::int64_t> left = value_of(tokens[0], sure);
  if (left && rest.empty()) return {*left != 0};
  const std::optional<std::int64_t> right =
      left && rest.size() == 2 ? value_of(rest[1], sure) : std::nullopt;
  if (right && rest[0].is_any({"==", "!="})) return {(*left == *right) == rest[0].is("==")};
  if (right && rest[0].is_any({"<", ">="})) return {(*left < *right) == rest[0].is("<")};
  if (right && rest[0].is_any({">", "<="})) return {(*left > *right) == rest[0].is(">")};
  return unknown;
}

}  // namespace

Condition read_condition(std::string_view directive, Tokens tokens, const SureMacro& sure) {
  if (directive == "else") return {true};
  if (directive.ends_with("ndef")) return negated(is_defined(tokens, sure));
  return directive.ends_with("def") ? is_defined(tokens, sure) : evaluate(tokens, sure, 0);
}

}  // namespace schemacheck::syntax::cpp

#include "syntax/cpp/variable.hpp"

#include <algorithm>

namespace schemacheck::syntax::cpp {
namespace {

bool is_type_qualifier(const Token& token) {
  return token.is_any({"const", "volatile", "typename", "struct", "class", "enum", "mutable",
                       "__restrict", "restrict", "__restrict__", "__grid_constant__", "__gm__"});
}

/// Drops `[[maybe_unused]]`, `alignas(8)` and macros such as `C10_UNUSED` from the start.
Tokens without_attributes(Tokens tokens) {
  while (tokens.size() > 2) {
    if (tokens[0].is("[")) {
      tokens = tokens.subspan(after_group(tokens, 0));
    } else if (tokens[0].is_any({"__attribute__", "alignas", "__align__"})) {
      tokens = tokens.subspan(after_group(tokens, 1));
    } else if (tokens[0].mentions("UNUSED") && tokens[1].is_word()) {
      tokens = tokens.subspan(1);
    } else {
      break;
    }
  }
  return tokens;
}

/// The index of the first token outside any template arguments for which `test` holds.
template <typename Test>
std::size_t find_outside_angles(Tokens tokens, Test test) {
  std::size_t i = 0;
  while (i < tokens.size() && !test(i)) {
    i = tokens[i].is("<") || tokens[i].nesting() > 0 ? after_group(tokens, i) : i + 1;
  }
  return i;
}

/// Whether the last word is a name, and not the end of a type.
bool ends_in_name(Tokens tokens) {
  if (tokens.size() < 2) return false;
  const Token& last = tokens.back();
  const Tokens before = tokens.first(tokens.size() - 1);
  return last.is_word() && !is_fundamental(last) && !is_type_qualifier(last) &&
         !before.back().is("::") && !std::ranges::all_of(before, is_type_qualifier);
}

}  // namespace

bool is_fundamental(const Token& word) {
  return word.is_any({"void", "bool", "char", "short", "int", "long", "float", "double", "signed",
                      "unsigned", "auto"});
}

bool is_constant(const Variable& variable) {
  bool is_const = false;
  for (const Token& token : variable.type) {
    if (token.is("constexpr")) return !variable.value.empty();
    // A pointer to a literal is not `const` itself, but is not meant to change.
    const bool is_literal = !variable.value.empty() && variable.value[0].is_string();
    if (token.is_any({"const", "*"})) is_const = token.is("const") || (is_const && is_literal);
  }
  return is_const && !variable.value.empty();
}

Variable read_variable(Tokens tokens) {
  Variable variable;
  const std::size_t value = find_outside_angles(tokens, [&](std::size_t i) {
    return tokens[i].is_any({"=", "{", ":"});
  });
  variable.has_default = value < tokens.size();
  if (variable.has_default && !tokens[value].is(":")) {
    variable.value = tokens.subspan(tokens[value].is("=") ? value + 1 : value);
  }
  variable.whole = tokens = without_attributes(tokens.first(value));
  const std::size_t suffix = find_outside_angles(tokens, [&](std::size_t i) {
    return tokens[i].is_any({"[", "__attribute__"}) ||
           (tokens[i].is("(") && (i == 0 || !tokens[i - 1].is("decltype")));
  });
  const Tokens rest = tokens.subspan(suffix);
  tokens = tokens.first(suffix);
  variable.type = tokens;
  if (rest.size() > 3 && rest[0].is("(") && rest[1].is_any({"*", "&"})) {
    variable.is_array = true;
    if (rest[2].is_word()) variable.name = &rest[2];
    return variable;
  }
  variable.is_array = rest.size() > 1 && rest[0].is("[") && !rest[1].is("[");
  if (ends_in_name(tokens)) {
    variable.name = &tokens.back();
    variable.type = tokens.first(tokens.size() - 1);
  }
  variable.is_pack = !variable.type.empty() && variable.type.back().is("...");
  const bool is_bare_macro = tokens.size() == 1 && tokens[0].looks_like_macro();
  const bool has_macro_after_name =
      variable.name != nullptr && variable.name->looks_like_macro() && ends_in_name(variable.type);
  const bool has_macro_before_type =
      variable.type.size() > 1 && tokens[0].looks_like_macro() && tokens[1].is_word();
  variable.is_hidden = tokens.empty() || is_bare_macro || has_macro_before_type ||
                       has_macro_after_name || (!rest.empty() && rest[0].is("("));
  return variable;
}

std::vector<Variable> read_variables(Tokens tokens) {
  std::vector<Variable> variables;
  for (const Tokens part : split_at_commas(tokens, Angles::Nest)) {
    Variable variable = read_variable(part);
    if (!variables.empty()) {
      const auto name = std::ranges::find_if(
          part, [](const Token& token) { return token.is_word() && !is_type_qualifier(token); });
      variable.name = name == part.end() ? nullptr : &*name;
      variable.type = variables[0].type;
    }
    if (variable.name != nullptr) variables.push_back(variable);
  }
  return variables;
}

std::vector<Variable> read_parameters(Tokens list) {
  std::vector<Variable> parameters;
  if (list.size() == 1 && list[0].is("void")) return parameters;
  for (const Tokens tokens : split_at_commas(list, Angles::Nest)) {
    parameters.push_back(read_variable(tokens));
  }
  return parameters;
}

}  // namespace schemacheck::syntax::cpp

#include "sources/cpp/macros.hpp"

#include <utility>

namespace schemacheck::sources::cpp {
namespace {

constexpr unsigned deepest_expansion = 64;
constexpr std::size_t most_macro_parameters = 128;
constexpr std::size_t most_defined_tokens = std::size_t{1} << 20U;
/// Budgets count the bytes of the tokens that expansion handles.
constexpr std::size_t budget_of_one_use = std::size_t{1} << 20U;
constexpr std::size_t base_budget_of_file = std::size_t{1} << 22U;

/// PyTorch's own macros are understood by name, even in the header that defines them.
bool is_understood(const Token& name) {
  std::string_view text = name.text;
  if (text.starts_with("STABLE_")) text.remove_prefix(std::string_view("STABLE_").size());
  return text == "TORCH_LIBRARY" || text == "TORCH_LIBRARY_FRAGMENT" ||
         text == "TORCH_LIBRARY_IMPL" || text == "TORCH_FN" || text == "TORCH_BOX" ||
         text.starts_with("TORCH_SELECTIVE_");
}

void read_macro_parameters(Tokens list, Macro& macro) {
  for (const Tokens parameter : split_at_commas(list, Angles::Ignore)) {
    if (parameter.empty()) continue;
    macro.is_variadic = parameter.back().is("...");
    macro.parameters.push_back(parameter[0].is("...") ? "__VA_ARGS__" : parameter[0].text);
  }
}

/// One for each parameter; empty if their numbers differ.
std::optional<std::vector<Tokens>> match_arguments(const Macro& macro, Tokens list) {
  std::vector<Tokens> arguments = split_at_commas(list, Angles::Ignore);
  const std::size_t wanted = macro.parameters.size();
  if (arguments.size() + 1 == wanted && (macro.is_variadic || wanted == 1))
    arguments.emplace_back();
  if (macro.is_variadic && arguments.size() > wanted) {
    arguments[wanted - 1] = list.subspan(arguments[wanted - 1].data() - list.data());
    arguments.resize(wanted);
  }
  return arguments.size() == wanted ? std::optional(std::move(arguments)) : std::nullopt;
}

std::size_t cost_of(Tokens tokens) {
  std::size_t cost = 1;
  for (const Token& token : tokens) cost += token.text.size() + 1;
  return cost;
}

/// A macro from another file or from the build, which would have been replaced by now.
bool has_unknown_value(const Token& token) {
  return token.kind == TokenKind::Opaque || (token.is_expanded && token.looks_like_macro());
}

}  // namespace

Macros::Macros(std::size_t file_size) : file_budget_(base_budget_of_file + 2 * file_size) {}

void Macros::define(Tokens line, bool is_conditional, bool is_overridable) {
  if (line.empty() || !line[0].is_word() || is_understood(line[0])) return;
  Macro macro;
  macro.is_function_like = line.size() > 2 && line[1].is("(") && !line[1].follows_space;
  const std::size_t body_start = macro.is_function_like ? after_group(line, 1) : 1;
  if (macro.is_function_like) read_macro_parameters(line.subspan(2, body_start - 3), macro);
  defined_tokens_ += line.size();
  if (macro.parameters.size() > most_macro_parameters || defined_tokens_ > most_defined_tokens) {
    return undefine(line[0].text);
  }
  for (Token token : line.subspan(body_start)) {
    const Macro* inner = find(token);
    macro.registers = macro.registers || (inner && inner->registers) || token.mentions("LIBRARY") ||
                      token.mentions("Library") || token.is_any({"def", "impl"});
    token.is_in_macro = true;
    macro.body.push_back(token);
  }
  const auto earlier = macros_.find(line[0].text);
  const bool has_rival = is_conditional && earlier != macros_.end() &&
                         (earlier->second.is_ambiguous ||
                          spelling_of(earlier->second.body) != spelling_of(macro.body));
  // Each version of a macro that registers is real code, so reading the last does no harm.
  macro.is_ambiguous = (has_rival || (is_overridable && !macro.is_function_like)) &&
                       !(macro.is_function_like && macro.registers);
  macros_[line[0].text] = std::move(macro);
}

const Macro* Macros::find(const Token& token) const {
  if (!token.is_word()) return nullptr;
  const auto found = macros_.find(token.text);
  return found == macros_.end() ? nullptr : &found->second;
}

std::optional<std::vector<Token>> Macros::expand(Tokens tokens) {
  use_budget_ = budget_of_one_use;
  file_budget_ += cost_of(tokens);  // passing the tokens through is free
  active_.clear();
  std::vector<Token> output;
  return expand_into(tokens, output, 0) ? std::optional(std::move(output)) : std::nullopt;
}

bool Macros::spend(std::size_t cost) {
  const bool can_pay = cost <= use_budget_ && cost <= file_budget_;
  use_budget_ -= std::min(cost, use_budget_);
  file_budget_ -= std::min(cost, file_budget_);
  return can_pay;
}

bool Macros::expand_into(Tokens tokens, std::vector<Token>& output, unsigned depth) {
  if (depth > deepest_expansion || !spend(cost_of(tokens))) return false;
  for (std::size_t i = 0; i < tokens.size();) {
    Token token = tokens[i++];
    const Macro* macro = find(token);
    const bool is_called = i < tokens.size() && tokens[i].is("(");
    const bool expands = macro && (is_called || !macro->is_function_like) &&
                         std::find(active_.begin(), active_.end(), macro) == active_.end();
    if (!expands || macro->is_ambiguous) {
      if (expands) token.kind = TokenKind::Opaque;
      token.is_expanded = true;
      output.push_back(token);
      continue;
    }
    std::optional<Arguments> arguments = Arguments{};
    if (macro->is_function_like) {
      const std::size_t end = after_group(tokens, i);
      if (!tokens[end - 1].is(")")) return false;
      arguments = match_arguments(*macro, tokens.subspan(i + 1, end - i - 2));
      i = end;
    }
    std::vector<Token> replaced;
    if (!arguments || !substitute(*macro, *arguments, replaced, depth)) return false;
    if (!replaced.empty()) replaced.front().follows_space = token.follows_space;
    active_.push_back(macro);
    if (!expand_into(replaced, output, depth + 1)) return false;
    active_.pop_back();
  }
  return true;
}

bool Macros::substitute(const Macro& macro, const Arguments& arguments, std::vector<Token>& output,
                        unsigned depth) {
  const Tokens body = macro.body;
  const auto argument_at = [&](std::size_t i) -> const Tokens* {
    if (i >= body.size() || !body[i].is_word()) return nullptr;
    const auto found = std::find(macro.parameters.begin(), macro.parameters.end(), body[i].text);
    return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
  };
  std::size_t operand_start = 0;  // where the left side of a `##` begins in the output
  for (std::size_t i = 0; i < body.size(); ++i) {
    const bool pastes = body[i].is("##") && i + 1 < body.size();
    if (pastes) ++i;
    if (!pastes) operand_start = output.size();
    const bool stringifies = body[i].is("#") && argument_at(i + 1);
    if (stringifies) ++i;
    const Tokens* argument = argument_at(i);
    Tokens added = argument ? *argument : body.subspan(i, 1);
    if (!spend(cost_of(added))) return false;
    const std::size_t start = output.size();
    if (stringifies) {
      // Within a literal it maps to `#x`, so that no span reaches from the macro to its use.
      const bool continues = added.empty() || (start > 0 && output.back().is_string());
      output.push_back(stringify(added, span_of(continues ? body.subspan(i - 1, 2) : added)));
    } else if (argument && !pastes && (i + 1 == body.size() || !body[i + 1].is("##"))) {
      if (!expand_into(added, output, depth + 1)) return false;
    } else {
      if (pastes && start > operand_start && !added.empty() && paste(output.back(), added[0])) {
        added = added.subspan(1);
      }
      output.insert(output.end(), added.begin(), added.end());
    }
    if (start < output.size()) output[start].follows_space = body[i].follows_space;
  }
  return true;
}

Token Macros::stringify(Tokens argument, Span place) {
  const bool is_known = std::none_of(argument.begin(), argument.end(), has_unknown_value);
  return {made_texts_.emplace_back(spelling_of(argument)), place,
          is_known ? TokenKind::Stringified : TokenKind::Opaque};
}

bool Macros::paste(Token& left, const Token& right) {
  const auto is_name_part = [](const Token& token) {
    return token.is_word() || token.kind == TokenKind::Number;
  };
  if (!is_name_part(left) || !is_name_part(right) || !spend(left.text.size())) return false;
  const bool is_known = !has_unknown_value(left) && !has_unknown_value(right);
  left.text = made_texts_.emplace_back(std::string(left.text).append(right.text));
  left.is_expanded = false;
  if (!is_known) left.kind = TokenKind::Opaque;
  return true;
}

}  // namespace schemacheck::sources::cpp

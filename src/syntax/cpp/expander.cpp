#include "syntax/cpp/expander.hpp"

#include <algorithm>
#include <utility>

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t deepest_expansion = 64;
constexpr std::size_t usual_call_tokens = 32;
/// Budgets count the tokens that expansion handles, and a long one as several.
constexpr std::size_t budget_of_one_use = std::size_t{1} << 19U;
constexpr std::size_t base_budget = std::size_t{1} << 21U;

std::size_t cost_of(Tokens tokens) {
  std::size_t cost = 1;
  for (const Token& token : tokens) cost += 1 + token.text.size() / 16;
  return cost;
}

bool has_whole_conditionals(Tokens tokens) {
  int open = 0;
  for (const Token& token : tokens) {
    open += int{token.kind == TokenKind::If};
    if (token.is_edge() && open == 0) return false;
    open -= int{token.kind == TokenKind::EndIf};
  }
  return open == 0;
}

/// A word in capitals that expansion has left alone may be a macro of the build.
bool has_unknown_value(const Token& token) {
  return token.is_uncertain || token.kind == TokenKind::Template ||
         (token.is_expanded && token.looks_like_macro());
}

}  // namespace

Expander::Expander(Scanner& scanner, MadeTexts& texts, std::size_t source_size)
    : scanner_(scanner), texts_(texts), total_budget_(base_budget + 2 * source_size) {}

bool Expander::expand(const Token& word, std::vector<Token>& output) {
  site_ = scanner_.site();
  use_budget_ = budget_of_one_use;
  total_budget_ += 64;  // so that an explosion does not cost the small uses after it
  active_.clear();
  arms_ended_ = 0;
  Input input{{word}, true};
  const bool is_done = drain(input, output, 0);
  if (!is_done) output.assign(1, {word.text, word.span, word.file, TokenKind::Opaque});
  output.insert(output.end(), arms_ended_, {"", word.span, word.file, TokenKind::EndIf});
  return is_done;
}

std::string Expander::pattern_of(const Token& word) const {
  const auto found = word.is_uncertain ? patterns_.find(word.text.data()) : patterns_.end();
  if (found != patterns_.end()) return found->second;
  const std::string text(word.text);
  return has_unknown_value(word) ? '{' + text + '}' : text;
}

bool Expander::spend(std::size_t cost) {
  const bool can_pay = cost <= use_budget_ && cost <= total_budget_;
  use_budget_ -= std::min(cost, use_budget_);
  total_budget_ -= std::min(cost, total_budget_);
  return can_pay;
}

bool Expander::drain(Input& input, std::vector<Token>& output, unsigned depth) {
  if (depth > deepest_expansion) return false;
  const std::size_t most_tokens = depth == 0 ? most_tokens_.value_or(SIZE_MAX) : SIZE_MAX;
  while (!input.stack.empty()) {
    Token token = input.stack.back();
    input.stack.pop_back();
    if (token.kind == TokenKind::End) {
      active_.pop_back();
      continue;
    }
    const bool may_expand = token.is_word() && !token.is_expanded && output.size() < most_tokens;
    Meaning meaning = may_expand ? scanner_.macro_at(token.text, site_) : Meaning{};
    const Macro* macro = meaning.macro;
    if (macro == nullptr || macro->is_undefined || std::ranges::count(active_, macro) > 0) {
      token.is_expanded = true;
      output.push_back(token);
    } else if (macro->is_function_like && !is_called(input)) {
      output.push_back(token);
    } else {
      meaning.is_uncertain = meaning.is_uncertain || token.is_uncertain;
      if (!replace(token, {.meaning = meaning, .depth = depth}, input, output)) return false;
    }
  }
  return true;
}

bool Expander::is_called(Input& input) {
  const auto is_token = [](const Token& token) { return token.kind != TokenKind::End; };
  const auto next = std::find_if(input.stack.rbegin(), input.stack.rend(), is_token);
  if (next != input.stack.rend()) return next->is("(");
  return input.continues_in_file && scanner_.peek().is("(");
}

Token Expander::take(Input& input) {
  while (!input.stack.empty()) {
    const Token token = input.stack.back();
    input.stack.pop_back();
    if (token.kind != TokenKind::End) return token;
    active_.pop_back();
  }
  return input.continues_in_file ? scanner_.next() : Token{};
}

/// Takes `(...)`, and notes where its parentheses and its own commas are. The other arms of a
/// conditional that the call starts in are left out.
bool Expander::take_call(Input& input, std::vector<Token>& call, Separators& separators) {
  std::vector<int> depth_at_forks;
  int depth = 0;
  std::size_t skipped_arms = 0;
  do {
    const Token token = take(input);
    if (token.kind == TokenKind::End || !spend(1)) return false;
    const bool is_outer_edge = token.kind > TokenKind::If && depth_at_forks.empty();
    if (skipped_arms > 0 || is_outer_edge) {
      if (token.kind == TokenKind::If || (token.is_edge() && skipped_arms == 0)) ++skipped_arms;
      if (token.kind == TokenKind::EndIf && --skipped_arms == 0) ++arms_ended_;
      continue;
    }
    if (token.kind == TokenKind::If) depth_at_forks.push_back(depth);
    if (token.kind == TokenKind::Else) depth = depth_at_forks.back();
    if (token.kind == TokenKind::EndIf) depth_at_forks.pop_back();
    if (token.is("(")) ++depth;
    if (depth == 1 && token.is_any({"(", ",", ")"})) separators.push_back(call.size());
    if (token.is(")")) --depth;
    call.push_back(token);
  } while (depth > 0);
  return separators.size() > 1;
}

/// Puts the text of a macro in place of its use.
bool Expander::replace(const Token& name, Use use, Input& input, std::vector<Token>& output) {
  const Macro& macro = *use.meaning.macro;
  std::vector<Token> call;
  if (macro.is_function_like) {
    call.reserve(usual_call_tokens);
    use.arguments.reserve(macro.parameters.size());
    Separators separators;
    if (!take_call(input, call, separators)) return false;
    site_ = scanner_.site();  // the arguments may define macros
    const std::size_t wanted = macro.parameters.size();
    if (macro.is_variadic && separators.size() > wanted + 1) {
      separators.erase(separators.begin() + std::ptrdiff_t(wanted), separators.end() - 1);
    }
    for (std::size_t i = 1; i < separators.size() && (wanted > 0 || call.size() > 2); ++i) {
      const std::size_t start = separators[i - 1] + 1;
      use.arguments.push_back({Tokens(call).subspan(start, separators[i] - start)});
    }
    if (macro.is_variadic && use.arguments.size() + 1 == wanted) use.arguments.emplace_back();
  }
  if (use.arguments.size() != macro.parameters.size()) {  // so another macro is meant
    output.push_back(name);
    output.back().is_expanded = true;
    input.stack.insert(input.stack.end(), call.rbegin(), call.rend());
    return true;
  }
  std::vector<Token> text;
  text.reserve(macro.body.size() + 2 * call.size());
  if (active_.size() >= deepest_expansion || !substitute(macro.body, use, text)) return false;
  if (!text.empty()) text[0].follows_space = name.follows_space;
  if (use.meaning.is_uncertain && !macro.is_function_like && text.size() == 1) {
    patterns_.try_emplace(text[0].text.data(), '{' + std::string(name.text) + '}');
  }
  active_.push_back(&macro);
  input.stack.emplace_back();
  input.stack.insert(input.stack.end(), text.rbegin(), text.rend());
  return true;
}

bool Expander::substitute(Tokens body, Use& use, std::vector<Token>& output) {
  const std::vector<std::string_view>& parameters = use.meaning.macro->parameters;
  const auto is_at = [&](std::size_t i, std::string_view text) {
    return i < body.size() && body[i].is(text);
  };
  const auto argument_at = [&](std::size_t i) -> Argument* {
    if (i >= body.size() || !body[i].is_word()) return nullptr;
    const auto found = std::ranges::find(parameters, body[i].text);
    return found == parameters.end() ? nullptr : &use.arguments[found - parameters.begin()];
  };
  std::size_t operand_start = 0;  // where the left side of a `##` begins in the output
  std::size_t optional_end = 0;   // the index after the latest `__VA_OPT__(...)`
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (i + 1 == optional_end) continue;
    if (is_at(i, "__VA_OPT__") && is_at(i + 1, "(") && i >= optional_end && !parameters.empty()) {
      optional_end = after_group(body, ++i);
      if (use.arguments.back().written.empty()) i = optional_end - 1;
      continue;
    }
    const bool pastes = is_at(i, "##") && i + 1 < body.size();
    if (pastes) ++i;
    if (!pastes) operand_start = output.size();
    const bool stringifies = is_at(i, "#") && argument_at(i + 1) != nullptr;
    if (stringifies) ++i;
    Argument* argument = argument_at(i);
    Token own = body[i];
    own.is_uncertain = use.meaning.is_uncertain;
    Tokens added = argument != nullptr ? argument->written : Tokens(&own, 1);
    if (!spend(cost_of(added))) return false;
    const std::size_t start = output.size();
    if (stringifies) {
      // Within a literal it maps to `#x`, so that no span reaches from the macro to its use.
      const bool continues = added.empty() || (start > 0 && output.back().is_string());
      const Location place = location_of(continues ? body.subspan(i - 1, 2) : added);
      output.push_back(stringify(added, place, own.is_uncertain));
    } else if (argument != nullptr && !pastes && !is_at(i + 1, "##")) {
      if (!append_expanded(*argument, use.depth, output)) return false;
    } else {
      const bool has_left = pastes && start > operand_start;
      if (has_left && added.empty() && output.back().is(",")) output.pop_back();
      if (has_left && !added.empty() && paste(output.back(), added[0])) added = added.subspan(1);
      output.insert(output.end(), added.begin(), added.end());
    }
    if (start < output.size()) output[start].follows_space = body[i].follows_space;
  }
  return true;
}

bool Expander::append_expanded(Argument& argument, unsigned depth, std::vector<Token>& output) {
  const std::size_t start = output.size();
  const auto is_final = [&](const Token& token) {
    return !token.is("{") && (!token.is_word() || token.is_expanded ||
                              scanner_.macro_at(token.text, site_).macro == nullptr);
  };
  if (!argument.expanded && std::ranges::all_of(argument.written, is_final)) {  // as most are
    for (const Token& token : argument.written) output.emplace_back(token).is_expanded = true;
  } else if (argument.expanded) {
    output.insert(output.end(), argument.expanded->begin(), argument.expanded->end());
  } else {
    Input input{{argument.written.rbegin(), argument.written.rend()}};
    if (!drain(input, output, depth + 1)) return false;
    const std::span added = std::span(output).subspan(start);
    if (most_tokens_) {
      share_blocks(added, argument.expanded.emplace());
    } else {
      argument.expanded.emplace(added.begin(), added.end());
    }
  }
  return spend(cost_of(Tokens(output).subspan(start)));
}

/// Dispatch macros repeat their code for each type, and would multiply it when they nest.
void Expander::share_blocks(std::span<Token> first_use, std::vector<Token>& repeat) {
  for (std::size_t i = 0; i < first_use.size(); ++i) {
    Token& token = first_use[i];
    if (!token.is("{")) {
      repeat.push_back(token);
      continue;
    }
    const Tokens block = first_use.subspan(i, after_group(first_use, i) - i);
    i += block.size() - 1;
    const auto semicolon =
        std::ranges::find_if(block, [](const Token& one) { return one.is(";"); });
    if (semicolon == block.end() || !block.back().is("}") || !has_whole_conditionals(block)) {
      repeat.insert(repeat.end(), block.begin(), block.end());
      continue;
    }
    if (!token.is_shared) token.text = texts_.emplace_front("{");
    token.is_shared = true;
    repeat.insert(repeat.end(), {token, *semicolon, block.back()});
  }
}

Token Expander::stringify(Tokens argument, Location place, bool is_uncertain) {
  Token token{texts_.emplace_front(spelling_of(argument)), place.span, place.file,
              TokenKind::Stringified};
  token.is_uncertain = is_uncertain || std::ranges::any_of(argument, has_unknown_value);
  return token;
}

bool Expander::paste(Token& left, const Token& right) {
  const auto is_name_part = [](const Token& token) {
    return token.is_word() || token.kind == TokenKind::Number;
  };
  if (!is_name_part(left) || !is_name_part(right) || !spend(left.text.size())) return false;
  const std::string& text = texts_.emplace_front(std::string(left.text).append(right.text));
  if (has_unknown_value(left) || has_unknown_value(right)) {
    patterns_.emplace(text.data(), pattern_of(left) + pattern_of(right));
    left.is_uncertain = true;
  }
  left.text = text;
  left.is_expanded = false;
  return true;
}

}  // namespace schemacheck::syntax::cpp

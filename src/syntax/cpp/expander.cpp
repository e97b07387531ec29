#include "syntax/cpp/expander.hpp"

#include <algorithm>
#include <utility>

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t deepest_expansion = 64;
constexpr std::size_t usual_call_tokens = 32;
constexpr std::size_t budget_of_one_use = std::size_t{1} << 19U;

}  // namespace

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

}  // namespace schemacheck::syntax::cpp

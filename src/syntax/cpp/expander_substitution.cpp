// The part of the expander that puts the arguments of one use into the body of its macro.
#include <algorithm>

#include "syntax/cpp/expander.hpp"

namespace schemacheck::syntax::cpp {
namespace {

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

bool Expander::substitute(Tokens body, Use& use, std::vector<Token>& output) {
  const std::vector<std::string_view>& parameters = use.meaning.macro->parameters;
  const auto is_at = [&](std::size_t i, std::string_view text) {
    return i < body.size() && body[i].is(text);
  };
  const auto argument_at = [&](std::size_t i) -> Argument* {
    if (i >= body.size() || !body[i].is_word()) return nullptr;
    const auto found =
        std::ranges::find_if(parameters, [&](std::string_view name) { return body[i].is(name); });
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

std::string Expander::pattern_of(const Token& word) const {
  const auto found = word.is_uncertain ? patterns_.find(word.text.data()) : patterns_.end();
  if (found != patterns_.end()) return found->second;
  const std::string text(word.text);
  return has_unknown_value(word) ? '{' + text + '}' : text;
}

}  // namespace schemacheck::syntax::cpp

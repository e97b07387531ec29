#include <schemacheck/format.hpp>

#include "grammar/scan.hpp"
#include "grammar/tokens.hpp"

namespace schemacheck {
namespace {

using grammar::Token;
using grammar::TokenKind;

bool needs_space(const Token& previous, const Token& token) {
  if (previous.is(TokenKind::Arrow) || token.is(TokenKind::Arrow)) return true;
  return token.is(TokenKind::Word) && (previous.is(TokenKind::Word) || previous.is_any(")]?!"));
}

/// Writes a string on one line. A line break in it, bare or after a backslash, is part of its
/// value.
void append_string(std::string& out, std::string_view spelling) {
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] == '\\') {
      ++i;
      out += {'\\', spelling[i] == '\n' ? 'n' : spelling[i]};
    } else if (spelling[i] == '\n' || spelling[i] == '\r') {
      out += spelling[i] == '\n' ? "\\n" : "\\015";
    } else {
      out += spelling[i];
    }
  }
}

}  // namespace

std::string format(const Schema& schema) {
  const std::string_view text = schema.text();  // padded, as the grammar left it
  std::string out;
  out.reserve(text.size());
  bool in_brackets = false;
  Token previous;
  for (Token token = grammar::next_token(text, 0); !token.is(TokenKind::End);
       token = grammar::next_token(text, token.span.end)) {
    // torchgen splits arguments at ", ", so its list defaults have no spaces.
    const bool is_tight = in_brackets && schema.dialect() == Dialect::Native;
    if (previous.is(',') ? !is_tight : needs_space(previous, token)) out += ' ';
    if (token.is_any("[]")) in_brackets = token.is('[');
    if (token.is(TokenKind::String)) {
      append_string(out, token.text);
    } else {
      out += token.text;
    }
    previous = token;
  }
  return out;
}

}  // namespace schemacheck

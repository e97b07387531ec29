#include "index/cpp/directive_index.hpp"

#include <algorithm>

#include "index/cpp/vocabulary.hpp"
#include "index/switch.hpp"
#include "support/search.hpp"
#include "syntax/cpp/lexer.hpp"

namespace schemacheck::index::cpp {
namespace {

using syntax::cpp::Lexer;
using syntax::cpp::Token;

void add_directive(Lexer& lexer, std::string_view text, DirectiveIndex& index) {
  const Token keyword = lexer.next_in_line();
  if (!keyword.is_any({"include", "import", "define"})) return;
  const Token first = lexer.next_in_line();
  if (keyword.is_any({"include", "import"}) && first.is_string()) {
    index.quoted_includes.emplace_back(first.text.substr(1, first.text.size() - 2));
  }
  if (!keyword.is("define") || !first.is_word() || is_understood_macro(first.text)) return;
  lexer.skip_line();
  const Span rest{first.span.end, lexer.position()};
  index.defines.push_back({std::string(first.text), std::string(rest.in(text))});
}

}  // namespace

DirectiveIndex index_directives(std::string_view text) {
  const auto has = [&](std::string_view word) { return is_off() || support::contains(text, word); };
  DirectiveIndex index{.names_library = std::ranges::any_of(library_signs, has),
                       .may_look_up = std::ranges::any_of(look_up_signs, has),
                       .may_fill_stub = has("REGISTER_") && has("_DISPATCH"),
                       .names_autograd_context = has("AutogradContext"),
                       .has_directive_comments = has("schemacheck:")};
  Lexer lexer({.text = text});
  for (std::size_t at = text.find('#'); at != std::string_view::npos;
       at = text.find('#', lexer.position())) {
    lexer.seek(at + 1);
    if (lexer.is_first_in_line(at)) add_directive(lexer, text, index);
  }
  return index;
}

}  // namespace schemacheck::index::cpp

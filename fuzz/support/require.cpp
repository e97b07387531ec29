#include "fuzz/support/require.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include <schemacheck/rules.hpp>

#include "support/utf8.hpp"

namespace schemacheck::fuzz {
namespace {

bool splits_character(std::string_view text, std::size_t offset) {
  for (std::size_t back = 1; back <= 3 && back <= offset; ++back) {
    if (support::decode_utf8(text.substr(offset - back)).length > back) return true;
  }
  return false;
}

}  // namespace

void fail(std::string_view property, std::string_view evidence) {
  fmt::print(stderr, "property failed: {}\n{}\n", property, evidence);
  std::abort();
}

void require_span(Span span, std::string_view text, std::string_view owner) {
  require(span.begin <= span.end && span.end <= text.size(), "a span lies inside the text", owner);
  require(!splits_character(text, span.begin) && !splits_character(text, span.end),
          "a span lies on character boundaries", owner);
}

void require_printable(std::string_view text, std::string_view allowed) {
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] >= ' ' && text[at] <= '~') {
      ++at;
      continue;
    }
    const support::CodePoint character = support::decode_utf8(text.substr(at));
    require(character.is_valid, "output is UTF-8", text);
    require(character.value >= 0xA0 || allowed.find(text[at]) != std::string_view::npos,
            "output has no control character", text);
    at += character.length;
  }
}

void require_diagnostic(const Diagnostic& diagnostic, std::string_view text) {
  require(find_rule(diagnostic.code) != nullptr, "a code names a rule", diagnostic.code);
  require(!diagnostic.message.empty(), "a diagnostic has a message", diagnostic.code);
  require_span(diagnostic.span, text, diagnostic.message);
  for (const Note& note : diagnostic.notes) {
    if (note.span) require_span(*note.span, text, note.message);
  }
  if (!diagnostic.fix) return;
  require(!diagnostic.fix->edits.empty(), "a fix has an edit", diagnostic.message);
  std::uint32_t edited_to = 0;
  for (const Edit& edit : diagnostic.fix->edits) {
    require_span(edit.span, text, diagnostic.message);
    require(edit.span.begin >= edited_to, "edits are in order and apart", diagnostic.message);
    edited_to = edit.span.end;
  }
}

}  // namespace schemacheck::fuzz

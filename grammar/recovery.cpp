#include "grammar/recovery.hpp"

#include "grammar/advice/advice.hpp"
#include "grammar/advice/characters.hpp"
#include "grammar/build_defaults.hpp"
#include "grammar/build_types.hpp"
#include "grammar/scan.hpp"

namespace schemacheck::grammar {
namespace {

const char* resume_at(Builder& builder, std::size_t index) {
  const Tokens& tokens = builder.tokens();
  const Span previous = index == 0 ? tokens.gap_before(0) : tokens[index - 1].span;
  builder.token_begin = builder.text.data() + previous.begin;
  builder.token_end = builder.text.data() + previous.end;
  builder.last_resumed = tokens[index].span.begin + 1;
  const bool is_at_end = tokens[index].is(TokenKind::End);
  return builder.text.data() + (is_at_end ? builder.text.size() : tokens[index].span.begin);
}

/// Whether the failure at `at` may come from characters that the grammar cannot read.
bool needs_mending(Builder& builder, const char* at) {
  if (builder.characters == Characters::Unexamined) {
    const bool may_be_pasted =
        builder.place == Place::Name || *at == '"' || *at == '\'' || *at == '`';
    builder.characters = has_unusual_bytes(builder.text.substr(builder.item)) ||
                                 (may_be_pasted && advice::is_pasted(builder.text))
                             ? Characters::NeedMending
                             : Characters::Plain;
  }
  return builder.characters == Characters::NeedMending;
}

advice::Site site_of(Builder& builder, Expected expected, const char* start) {
  const Tokens& tokens = builder.tokens();
  advice::Site site{tokens, builder.options, builder.place};
  site.start = tokens.index_at(builder.offset_of(start));
  site.stuck = builder.token_end <= start ? site.start : tokens.index_at(builder.token().end);
  site.item = tokens[0].span.begin < builder.item ? 1 : 0;
  site.returns_begin = builder.schema().returns_span.begin;
  site.is_nested = builder.open_containers != 0;
  if (builder.type != 0 && builder.type_node(builder.type).span.begin >= builder.item) {
    site.type = builder.type_view(builder.type);
    site.type_end = tokens.index_at(site.type->span().end);
    site.has_bad_type = builder.has_bad_type();
  }
  site.has_default = expected != Expected::Type && builder.value != 0 &&
                     builder.nodes.at<schema::ValueNode>(builder.value).span.end > builder.item;
  return site;
}

}  // namespace

const char* recover(Builder& builder, Expected expected, const char* start) {
  builder.is_failing = builder.is_failing || needs_mending(builder, start);
  if (builder.is_failing) return nullptr;
  const advice::Site site = site_of(builder, expected, start);
  advice::Advice advice = advice::advise(expected, site);

  // Failing again without having read a token is an echo of the last error.
  const bool is_echo = builder.last_resumed == site.tokens[site.stuck].span.begin + 1;
  if (!is_echo) {
    expected == Expected::Type ? builder.report_in_type(std::move(advice.error))
                               : builder.report(std::move(advice.error));
  }
  if (!advice.resume) {
    builder.is_failing = true;
    return nullptr;
  }
  if (expected == Expected::Type) {
    advice.resume = advice::annotation_end(site.tokens, *advice.resume).value_or(*advice.resume);
  }
  const char* const next = resume_at(builder, *advice.resume);
  if (*advice.resume > site.stuck) builder.last_resumed = 0;
  builder.is_comma_assumed = advice.assumes_comma;
  if (expected == Expected::Type) {
    const std::uint32_t begin = site.tokens[site.start].span.begin;
    add_leaf(builder, TypeKind::Any, {begin, std::max(begin, builder.token().end)});
  }
  if (expected == Expected::Value) add_stand_in_value(builder);
  return next;
}

const char* skip_item(Builder& builder) {
  if (needs_mending(builder, builder.token_end)) return builder.text.data() + builder.text.size();
  const Tokens& tokens = builder.tokens();
  const std::size_t first = tokens.index_at(builder.item);
  const std::size_t read = tokens.index_at(builder.token().end);
  std::size_t index = first;
  for (std::size_t depth = 0, angles = 0; !tokens[index].is(TokenKind::End); ++index) {
    const Token& token = tokens[index];
    // The `->` of the schema follows a `)`; an annotation's never does.
    const bool is_schema_arrow = token.is(TokenKind::Arrow) && builder.place == Place::Arguments &&
                                 (depth == 0 || tokens[index - 1].is(')'));
    const bool ends_item = depth == 0 && (token.is(')') || (token.is(',') && angles == 0));
    if (index >= read && (ends_item || is_schema_arrow)) break;
    if (token.is_any("([{")) ++depth;
    if (token.is_any(")]}") && depth > 0) --depth;
    if (token.is('<') && tokens[index - 1].is(TokenKind::Word) && !tokens[index + 1].is('<'))
      ++angles;
    if (token.is('>') && angles > 0) --angles;
  }
  builder.is_failing = false;
  builder.is_comma_assumed = false;
  builder.open_containers = 0;
  // The item may have been a `*`, so the order of the later ones cannot be judged by earlier ones.
  builder.defaulted = 0;
  return resume_at(builder, index);
}

}  // namespace schemacheck::grammar

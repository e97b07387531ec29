#include "syntax/yaml/events.hpp"

#include <algorithm>
#include <new>

#include <yaml.h>

#include "support/utf8.hpp"

namespace schemacheck::syntax::yaml {
namespace {

/// libyaml's time grows with the square of their number, so the rest become comments.
constexpr std::size_t max_tag_directives = 256;

bool is_printable(support::CodePoint c) {
  if (!c.is_valid) return false;
  if (c.value < 0xA0)
    return (c.value >= ' ' && c.value <= '~') || c.value == '\n' || c.value == '\r' ||
           c.value == '\t';
  // libyaml takes U+2028 and U+2029 for line breaks, which no editor shows as such.
  return c.value != 0x2028 && c.value != 0x2029 && c.value != 0xFEFF && c.value != 0xFFFE &&
         c.value != 0xFFFF;
}

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

std::string_view text_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Style style_of(yaml_scalar_style_t style) {
  switch (style) {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE: return Style::SingleQuoted;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE: return Style::DoubleQuoted;
    case YAML_LITERAL_SCALAR_STYLE:
    case YAML_FOLDED_SCALAR_STYLE: return Style::Block;
    default: return Style::Plain;
  }
}

}  // namespace

struct EventStream::Parser {
  yaml_parser_t state{};
  yaml_event_t event{};
};

EventStream::EventStream(std::string_view text)
    : original_(text), text_(text), parser_(std::make_unique<Parser>()) {
  // A Latin-1 byte in a comment must not hide the file's schemas.
  std::size_t tag_directives = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '%' && text.substr(at).starts_with("%TAG") &&
        ++tag_directives > max_tag_directives) {
      repair(at, 1, '#');
    }
    const support::CodePoint c = support::decode_utf8(text.substr(at));
    if (!is_printable(c)) {
      repair(at, c.length, at == 0 && c.value == 0xFEFF ? '\n' : '?');
    } else if (c.length > 1) {
      is_ascii_ = false;
    }
    at += c.length;
  }
  if (!repaired_.empty()) text_ = repaired_;
  if (yaml_parser_initialize(&parser_->state) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&parser_->state, YAML_UTF8_ENCODING);
  const char* const bytes = text_.empty() ? "" : text_.data();
  yaml_parser_set_input_string(&parser_->state, reinterpret_cast<const unsigned char*>(bytes),
                               text_.size());
}

void EventStream::repair(std::size_t at, std::size_t length, char replacement) {
  if (repaired_.empty()) repaired_ = text_;
  repaired_.replace(at, length, length, replacement);
}

EventStream::~EventStream() {
  yaml_event_delete(&parser_->event);
  yaml_parser_delete(&parser_->state);
}

/// A repaired character is several for libyaml, so a mark can lie inside it.
std::uint32_t EventStream::offset_of(std::size_t character) {
  const std::uint32_t at = walk_to(character);
  if (repaired_.empty() || at == text_.size()) return at;
  return support::character_around(original_, at).begin;
}

/// Marks come nearly in order, so walking from the last one is linear in all.
std::uint32_t EventStream::walk_to(std::size_t character) {
  if (is_ascii_) return static_cast<std::uint32_t>(std::min(character, text_.size()));
  for (; last_character_ < character && last_offset_ < text_.size(); ++last_character_) {
    ++last_offset_;
    while (last_offset_ < text_.size() && is_continuation(text_[last_offset_])) ++last_offset_;
  }
  for (; last_character_ > character; --last_character_) {
    --last_offset_;
    while (is_continuation(text_[last_offset_])) --last_offset_;
  }
  return last_offset_;
}

Event EventStream::error() {
  const yaml_parser_t& state = parser_->state;
  if (state.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  const std::uint32_t at = offset_of(state.problem_mark.index);
  const bool has_character = at < text_.size() && text_[at] != '\n' && text_[at] != '\r';
  const Span span = has_character ? support::character_around(original_, at) : Span{at, at};
  return {Event::Kind::Error, span, state.problem != nullptr ? state.problem : "syntax error"};
}

Event EventStream::next() {
  yaml_event_t& raw = parser_->event;
  yaml_event_delete(&raw);
  if (yaml_parser_parse(&parser_->state, &raw) == 0) return error();
  Event event;
  event.span.begin = offset_of(raw.start_mark.index);
  event.span.end = std::max(event.span.begin, offset_of(raw.end_mark.index));
  switch (raw.type) {
    case YAML_SCALAR_EVENT:
      event.kind = Event::Kind::Scalar;
      event.value = {reinterpret_cast<const char*>(raw.data.scalar.value), raw.data.scalar.length};
      event.style = style_of(raw.data.scalar.style);
      event.anchor = text_of(raw.data.scalar.anchor);
      break;
    case YAML_SEQUENCE_START_EVENT:
      event.kind = Event::Kind::Sequence;
      event.is_flow = raw.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
      break;
    case YAML_MAPPING_START_EVENT:
      event.kind = Event::Kind::Mapping;
      event.is_flow = raw.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
      break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: event.kind = Event::Kind::Close; break;
    case YAML_ALIAS_EVENT:
      event.kind = Event::Kind::Alias;
      event.anchor = text_of(raw.data.alias.anchor);
      break;
    case YAML_STREAM_END_EVENT:
    case YAML_NO_EVENT: event.kind = Event::Kind::End; break;
    default: break;
  }
  return event;
}

}  // namespace schemacheck::syntax::yaml

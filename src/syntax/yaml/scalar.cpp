#include "syntax/yaml/scalar.hpp"

#include <algorithm>
#include <charconv>

#include "support/ascii.hpp"
#include "support/utf8.hpp"

namespace schemacheck::syntax::yaml {
namespace {

/// Without VT and FF, for which libyaml saw `?`.
bool is_white(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

bool is_white_in_hex(std::string_view digits) {
  unsigned code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  return code < 0x80 && is_white(static_cast<char>(code));
}

support::Quoting quoting_of(Style style, bool is_in_flow) {
  switch (style) {
    case Style::SingleQuoted: return support::Quoting::YamlSingle;
    case Style::DoubleQuoted: return support::Quoting::BackslashDouble;
    case Style::Block: return support::Quoting::Raw;
    default: return is_in_flow ? support::Quoting::ReadOnly : support::Quoting::YamlPlain;
  }
}

/// Walks along a value and its spelling together. libyaml has decoded the value, so only the
/// lengths of escapes matter here, and any run of white space answers to a run in the value.
class ScalarMapper {
 public:
  ScalarMapper(std::string_view text, const Event& scalar, support::Quoting quoting,
               support::FileId file)
      : text_(text.substr(0, scalar.span.end)),
        value_(scalar.value),
        style_(scalar.style),
        quoting_(quoting),
        at_(content_begin(text, scalar)),
        mapped_(file) {
    if (style_ == Style::SingleQuoted || style_ == Style::DoubleQuoted) ++at_;
    while (!value_.empty() && is_white(value_.back())) value_.remove_suffix(1);
  }

  support::MappedText run() && {
    while (!value_.empty() && at_ < text_.size()) step();
    const auto end = static_cast<std::uint32_t>(text_.size());
    if (!value_.empty()) mapped_.append_decoded(value_, {end, end}, support::Quoting::ReadOnly);
    return std::move(mapped_);
  }

 private:
  void step() {
    const char c = text_[at_];
    if (is_white(c)) return take_white_space();
    if (style_ == Style::SingleQuoted && c == '\'') return take(1, 2);
    if (style_ == Style::DoubleQuoted && c == '\\') return take_escape();
    if (is_white(value_.front())) return take(1, 0);
    // libyaml saw `?` for a byte that is not UTF-8.
    mapped_.append_verbatim(text_.substr(at_, 1), at_, quoting_);
    value_.remove_prefix(1);
    ++at_;
  }

  void take_white_space() {
    const std::string_view rest = text_.substr(at_);
    const auto spelt = static_cast<std::size_t>(
        std::find_if_not(rest.begin(), rest.end(), is_white) - rest.begin());
    const std::string_view limited = value_.substr(0, spelt);
    take(std::find_if_not(limited.begin(), limited.end(), is_white) - limited.begin(), spelt);
  }

  void take_escape() {
    const char letter = at_ + 1 < text_.size() ? text_[at_ + 1] : '\n';
    if (letter == '\n' || letter == '\r') {
      ++at_;
      return;
    }
    const std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    // The white space before the escape may have taken its value along.
    const bool is_white_escape = is_white(letter) || letter == 't' || letter == 'n' ||
                                 letter == 'r' || is_white_in_hex(text_.substr(at_ + 2, digits));
    if (is_white_escape && !is_white(value_.front())) return take(0, 2 + digits);
    take(support::decode_utf8(value_).length, 2 + digits);
  }

  void take(std::size_t value_length, std::size_t spelt_length) {
    const std::string_view bytes = value_.substr(0, value_length);
    const std::string_view spelling = text_.substr(at_, spelt_length);
    const Span span{at_, at_ + static_cast<std::uint32_t>(spelling.size())};
    if (bytes == spelling) {
      mapped_.append_verbatim(bytes, at_, quoting_);
    } else {
      mapped_.append_decoded(bytes, span, quoting_);
    }
    value_.remove_prefix(bytes.size());
    at_ = span.end;
  }

  std::string_view text_;
  std::string_view value_;  // what is left of it
  Style style_;
  support::Quoting quoting_;
  std::uint32_t at_;
  support::MappedText mapped_;
};

}  // namespace

std::uint32_t content_begin(std::string_view text, const Event& scalar) {
  std::uint32_t at = scalar.span.begin;
  const auto skip_while = [&](auto test) {
    while (at < scalar.span.end && test(text[at])) ++at;
  };
  const auto skip_line = [&] { skip_while([](char c) { return c != '\n' && c != '\r'; }); };
  while (at < scalar.span.end && (text[at] == '&' || text[at] == '!' || text[at] == '#')) {
    const char mark = text[at++];
    if (mark == '#') skip_line();
    if (mark == '&') skip_while([](char c) { return support::is_word_part(c) || c == '-'; });
    if (mark == '!') skip_while([](char c) { return !is_white(c); });
    skip_while(is_white);
  }
  if (scalar.style == Style::Block) skip_line();
  return at;
}

support::MappedText map_scalar(std::string_view text, const Event& scalar, bool is_in_flow,
                               support::FileId file) {
  return ScalarMapper(text, scalar, quoting_of(scalar.style, is_in_flow), file).run();
}

}  // namespace schemacheck::syntax::yaml

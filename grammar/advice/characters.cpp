#include "grammar/advice/characters.hpp"

#include <algorithm>
#include <array>

#include "grammar/advice/draft.hpp"
#include "grammar/scan.hpp"
#include "grammar/tokens.hpp"
#include "support/utf8.hpp"

namespace schemacheck::grammar::advice {
namespace {

struct LookAlike {
  char32_t first;
  char32_t last;
  std::string_view meant;  // no longer than the character's UTF-8
  std::string_view description;
};

// clang-format off
constexpr auto look_alikes = std::to_array<LookAlike>({
    {0x00A0, 0x00A0, " ", "no-break space"}, {0x202F, 0x202F, " ", "no-break space"},
    {0x2000, 0x200A, " ", "typographic space"}, {0x205F, 0x205F, " ", "typographic space"},
    {0x3000, 0x3000, " ", "full-width space"}, {0x2028, 0x2029, " ", "line separator"},
    {0x200B, 0x200F, "", "invisible character"}, {0x202A, 0x202E, "", "invisible character"},
    {0x2060, 0x2069, "", "invisible character"}, {0x00AD, 0x00AD, "", "soft hyphen"},
    {0xFEFF, 0xFEFF, "", "byte order mark"},
    {0x201C, 0x201F, "\"", "typographic quote"}, {0x00AB, 0x00AB, "\"", "typographic quote"},
    {0x00BB, 0x00BB, "\"", "typographic quote"}, {0x2018, 0x201B, "'", "typographic quote"},
    {0x2192, 0x2192, "->", "arrow"}, {0x21D2, 0x21D2, "->", "arrow"}, {0x21A6, 0x21A6, "->", "arrow"},
    {0x27F6, 0x27F6, "->", "arrow"}, {0x2794, 0x2794, "->", "arrow"}, {0x279C, 0x27A1, "->", "arrow"},
    {0x2010, 0x2015, "-", "dash"}, {0x2212, 0x2212, "-", "minus sign"},
    {0x2026, 0x2026, "...", "ellipsis"}, {0x2217, 0x2217, "*", "asterisk"},
    {0x3001, 0x3001, ",", "ideographic comma"},
});
// clang-format on

constexpr char32_t full_width_offset = 0xFEE0;

struct Replacement {
  std::string meant;
  std::string_view description;
};

std::optional<Replacement> replacement_for(support::CodePoint character) {
  // A lone 0xA0 is the no-break space of Latin-1.
  if (!character.is_valid && character.value != 0xA0) return std::nullopt;
  if (character.value >= 0xFF01 && character.value <= 0xFF5E) {
    const auto meant = static_cast<char>(character.value - full_width_offset);
    if (support::is_word_part(meant) || meant == '#' || meant == '\\') return std::nullopt;
    return Replacement{std::string(1, meant), "full-width character"};
  }
  for (const LookAlike& entry : look_alikes) {
    if (character.value >= entry.first && character.value <= entry.last) {
      return Replacement{std::string(entry.meant), entry.description};
    }
  }
  return std::nullopt;
}

/// The length of the plain or typographic quote that starts `text`, or 0.
std::uint32_t quote_size(std::string_view text) {
  if (text.empty()) return 0;
  if (support::is_ascii(text[0])) return text[0] == '"' || text[0] == '\'' ? 1 : 0;
  const support::CodePoint character = support::decode_utf8(text);
  const std::optional<Replacement> replacement = replacement_for(character);
  const bool is_quote = replacement && (replacement->meant == "\"" || replacement->meant == "'");
  return is_quote ? static_cast<std::uint32_t>(character.length) : 0;
}

struct Wrapping {
  Span opening;
  Span closing;  // empty for a YAML key
};

/// `"f() -> ()",` or `m.def("f() -> ()");` or `- func: f() -> ()`
std::optional<Wrapping> find_wrapping(std::string_view text) {
  const auto end = static_cast<std::uint32_t>(text.find_last_not_of(" \t\r\n") + 1);
  const auto begin =
      static_cast<std::uint32_t>(std::min<std::size_t>(text.find_first_not_of(" \t"), end));
  if (constexpr std::string_view key = "- func: "; text.substr(begin).starts_with(key)) {
    return Wrapping{{begin, begin + static_cast<std::uint32_t>(key.size())}, {}};
  }
  const auto is_call_part = [](char c) {
    return support::is_word_part(c) || c == '.' || c == '(' || c == ':';
  };
  std::uint32_t open = begin;
  while (open < end && is_call_part(text[open])) ++open;
  if (open == end || (open != begin && text[open - 1] != '(')) return std::nullopt;
  const std::uint32_t length = text[open] == '`' ? 1 : quote_size(text.substr(open));
  const auto close_end = static_cast<std::uint32_t>(text.find_last_not_of(" \t\r\n,;)") + 1);
  if (length == 0 || close_end < open + 2 * length) return std::nullopt;
  const Span content{open + length, close_end - length};
  const bool is_closed = length == 1 ? text[content.end] == text[open]
                                     : quote_size(text.substr(content.end)) == length;
  if (!is_closed || content.in(text).find('(') == std::string_view::npos) return std::nullopt;
  return Wrapping{{begin, content.begin}, {content.end, end}};
}

class Mender {
 public:
  Mender(std::string_view text, char* copy)
      : text_(text), copy_(copy), end_(static_cast<std::uint32_t>(text.size())) {}

  Mending mend() && {
    if (const std::optional<Wrapping> wrapping = find_wrapping(text_)) unwrap(*wrapping);
    while (at_ < end_) step();
    std::ranges::sort(mended_.overwritten, {}, &Span::begin);
    return std::move(mended_);
  }

 private:
  [[nodiscard]] std::string_view rest(std::uint32_t from) const {
    return Span{from, end_}.in(text_);
  }

  [[nodiscard]] std::uint32_t line_end() const {
    const std::string_view line = rest(at_).substr(0, rest(at_).find('\n'));
    return at_ + static_cast<std::uint32_t>(line.size()) - (line.ends_with('\r') ? 1 : 0);
  }

  [[nodiscard]] std::uint32_t quote_at(std::uint32_t offset) const {
    return quote_size(rest(offset));
  }

  void blank_up_to(std::uint32_t end) {
    while (at_ < end) copy_[at_++] = ' ';
  }

  /// Fills `span` with blanks and then `text`, which so stays joined to what follows.
  void overwrite(Span span, std::string_view text, char fill = ' ') {
    std::fill_n(copy_ + span.begin, span.size(), fill);
    std::ranges::copy(text, copy_ + (span.end - static_cast<std::uint32_t>(text.size())));
    mended_.overwritten.push_back(span);
  }

  void report(Diagnostic mistake, Span span, std::string_view stand_in, char fill = ' ') {
    mended_.errors.push_back(std::move(mistake));
    overwrite(span, stand_in, fill);
    at_ = span.end;
  }

  void unwrap(Wrapping wrapping) {
    const auto [opening, closing] = wrapping;
    blank_up_to(opening.begin);
    if (closing.empty()) {
      return report(
          error(codes::syntax_error, opening, "expected a schema, found the YAML key `func`")
              .safe_fix("remove it", opening, ""),
          opening, "");
    }
    const Span content{opening.end, closing.begin};
    Draft draft = error(codes::syntax_error, opening,
                        "expected a schema, found a string literal that holds one")
                      .safe_fix("remove the quotes", opening, "");
    for (std::uint32_t offset = content.begin; offset + 1 < content.end; ++offset) {
      if (text_[offset] != '\\') continue;
      if (text_[offset + 1] == '"' || text_[offset + 1] == '\'') {
        draft.and_edit({offset, offset + 1}, "");
        copy_[offset] = ' ';
      }
      ++offset;
    }
    report(draft.and_edit(closing, ""), opening, "");
    overwrite(closing, "");
    std::fill(copy_ + closing.end, copy_ + end_, ' ');
    end_ = content.end;
  }

  void step() {
    const char c = copy_[at_];
    if (c == '\n' || support::is_blank(c)) {
      blank_up_to(at_ + 1);
    } else if (c == '#') {
      comment();
    } else if (c == '/' && (rest(at_).starts_with("//") || rest(at_).starts_with("/*"))) {
      foreign_comment();
    } else if (c == '\\') {
      backslash();
    } else if (quote_at(at_) != 0) {
      string();
    } else if (!support::is_ascii(c) || c == 0x7F || c < ' ') {
      odd_character();
    } else {
      ++at_;
    }
  }

  void backslash() {
    if (rest(at_).starts_with("\\\n")) return blank_up_to(at_ + 2);
    if (!rest(at_).starts_with("\\\r\n")) {
      ++at_;
      return;
    }
    report(error(codes::invalid_character, {at_, at_ + 2},
                 "a backslash continues a line only before a bare LF, not CRLF")
               .safe_fix("join the lines", {at_, at_ + 3}, " "),
           {at_, at_ + 3}, "");
  }

  void string() {
    if (quote_at(at_) == 1) {
      if (const char* end = string_end(copy_ + at_, copy_ + end_)) {
        at_ = static_cast<std::uint32_t>(end - copy_);
        return;
      }
    }
    const Span open{at_, at_ + quote_at(at_)};
    std::uint32_t close = open.end;
    while (close < end_ && text_[close] != '\n' && quote_at(close) == 0) ++close;
    const Span closing{close, close + (close < end_ ? quote_at(close) : 0)};
    if (closing.empty() || (open.size() == 1 && closing.size() == 1)) {
      return open.size() == 1 ? pass_open_string() : odd_character();
    }
    const Span culprit = open.size() > 1 ? open : closing;
    mended_.errors.push_back(error(codes::invalid_character, culprit,
                                   "expected `\"`, found the typographic quote {}",
                                   quote(culprit.in(text_)))
                                 .safe_fix("write plain quotes", open, "\"")
                                 .and_edit(closing, "\""));
    overwrite({open.begin, closing.end}, "");
    copy_[closing.end - 1] = '"';
    // Keep the content, which matters for a device, by moving it next to the closing quote.
    const std::string_view content = Span{open.end, close}.in(text_);
    char* const moved = copy_ + closing.end - 1 - content.size();
    std::ranges::copy(content, moved);
    moved[-1] = '"';
    at_ = closing.end;
  }

  /// The grammar reports it. The line break stays, or a later quote would close it in the copy.
  void pass_open_string() {
    const char* const end = open_string_end(copy_ + at_, copy_ + end_);
    at_ = std::min(static_cast<std::uint32_t>(end - copy_) + 1, end_);
  }

  void comment() {
    const std::uint32_t end = line_end();
    if (constexpr std::string_view marker = "# type:"; rest(at_).starts_with(marker)) {
      const Span span{at_, at_ + static_cast<std::uint32_t>(marker.size())};
      report(
          error(codes::syntax_error, span, "PyTorch reads `# type:` as a token, not as a comment")
              .rewrite(true, "#type:"),
          {at_, end}, "");
    }
    blank_up_to(end);
  }

  void foreign_comment() {
    const bool is_line = text_[at_ + 1] == '/';
    const std::size_t closer = is_line ? std::string_view::npos : rest(at_).find("*/", 2);
    const Span span{at_, is_line ? line_end()
                         : closer == std::string_view::npos
                             ? end_
                             : at_ + static_cast<std::uint32_t>(closer) + 2};
    Draft draft =
        error(codes::syntax_error, span, "a comment in a schema starts with `#`, not with {}",
              quote(rest(at_).substr(0, 2)));
    if (is_line) {
      draft.safe_fix("write `#`", {at_, at_ + 2}, "#");
    } else {
      draft.help("write it after `#`, at the end of a line");
    }
    report(std::move(draft), span, "");
  }

  void odd_character() {
    const support::CodePoint character = support::decode_utf8(rest(at_));
    Span span{at_, at_ + static_cast<std::uint32_t>(character.length)};
    const auto code = static_cast<std::uint32_t>(character.value);
    if (const std::optional<Replacement> replacement = replacement_for(character)) {
      const std::string& meant = replacement->meant;
      const bool is_inside_word = meant.empty() && at_ > 0 &&
                                  support::is_word_part(text_[at_ - 1]) &&
                                  support::is_word_part(copy_[span.end]);
      const bool is_blank = meant.empty() || meant == " ";
      report(error(codes::invalid_character, span, "expected {}, found the {} U+{:04X}",
                   is_blank ? "plain text" : quote(meant), replacement->description, code)
                 .safe_fix(meant.empty() ? "remove it"
                           : is_blank    ? "write a space"
                                         : "write " + quote(meant),
                           span, meant),
             span, meant, is_inside_word ? '_' : ' ');
    } else if (code < 0x80) {
      report(error(codes::invalid_character, span,
                   "expected plain text, found the control character U+{:04X}", code)
                 .guess("remove it", span, ""),
             span, "");
    } else {
      // A word in another script is one mistake.
      while (span.end < end_ && !support::is_ascii(text_[span.end])) {
        const support::CodePoint next = support::decode_utf8(rest(span.end));
        if (replacement_for(next)) break;
        span.end += static_cast<std::uint32_t>(next.length);
      }
      report(
          error(codes::invalid_character, span, "expected ASCII, found {}", quote(span.in(text_)))
              .note("other characters may stand only in strings and comments"),
          span, "", '_');
    }
  }

  std::string_view text_;
  char* copy_;
  std::uint32_t at_ = 0;
  std::uint32_t end_;
  Mending mended_;
};

}  // namespace

bool is_pasted(std::string_view text) { return find_wrapping(text).has_value(); }

Mending mend_characters(std::string_view text, char* copy) { return Mender(text, copy).mend(); }

void merge_errors(Mending& mended, std::vector<Diagnostic>& errors) {
  const auto is_overwritten = [&](Span span) {
    const auto next = std::ranges::upper_bound(mended.overwritten, span.begin, {}, &Span::end);
    return next != mended.overwritten.end() && next->begin < span.end;
  };
  std::erase_if(errors, [&](const Diagnostic& found) { return is_overwritten(found.span); });
  for (Diagnostic& found : errors) {
    // Such a fix would copy stand-in text. It comes back once the characters are mended.
    if (found.fix && std::ranges::any_of(found.fix->edits, is_overwritten, &Edit::span))
      found.fix.reset();
    std::erase_if(found.notes,
                  [&](const Note& note) { return note.span && is_overwritten(*note.span); });
  }
  std::ranges::move(mended.errors, std::back_inserter(errors));
}

}  // namespace schemacheck::grammar::advice

#include "grammar/advice/characters.hpp"

#include <algorithm>
#include <array>

#include "grammar/advice/draft.hpp"
#include "grammar/scan.hpp"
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

class Mender {
 public:
  explicit Mender(std::string_view text)
      : text_(text), end_(static_cast<std::uint32_t>(text.size())) {
    mended_.text.reserve(text.size() + text_padding);
    mended_.text.append(text).append(text_padding, '\0');
  }

  MendedText mend() && {
    unwrap();
    while (at_ < end_) step();
    mended_.text.resize(text_.size());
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

  /// The length of the plain or typographic quote at `offset`, or 0.
  [[nodiscard]] std::uint32_t quote_at(std::uint32_t offset) const {
    if (support::is_ascii(text_[offset]))
      return text_[offset] == '"' || text_[offset] == '\'' ? 1 : 0;
    const support::CodePoint character = support::decode_utf8(rest(offset));
    const std::optional<Replacement> replacement = replacement_for(character);
    const bool is_quote = replacement && (replacement->meant == "\"" || replacement->meant == "'");
    return is_quote ? static_cast<std::uint32_t>(character.length) : 0;
  }

  /// Fills `span` with blanks and then `text`, which so stays joined to what follows.
  void overwrite(Span span, std::string_view text, char fill = ' ') {
    std::fill_n(mended_.text.begin() + span.begin, span.size(), fill);
    std::ranges::copy(text,
                      mended_.text.begin() + (span.end - static_cast<std::uint32_t>(text.size())));
    mended_.overwritten.push_back(span);
  }

  void report(Diagnostic mistake, Span span, std::string_view stand_in, char fill = ' ') {
    mended_.errors.push_back(std::move(mistake));
    overwrite(span, stand_in, fill);
    at_ = span.end;
  }

  /// `"f() -> ()",` or `m.def("f() -> ()");` or `- func: f() -> ()`
  void unwrap() {
    const auto begin =
        static_cast<std::uint32_t>(std::min<std::size_t>(text_.find_first_not_of(" \t"), end_));
    if (constexpr std::string_view key = "- func: "; rest(begin).starts_with(key)) {
      const Span span{begin, begin + static_cast<std::uint32_t>(key.size())};
      report(error(codes::syntax_error, span, "expected a schema, found the YAML key `func`")
                 .safe_fix("remove it", span, ""),
             span, "");
      return;
    }
    std::uint32_t open = begin;
    while (open < end_ && (support::is_word_part(text_[open]) || text_[open] == '.' ||
                           text_[open] == '(' || text_[open] == ':')) {
      ++open;
    }
    if (open == end_ || (open != begin && text_[open - 1] != '(')) return;
    const std::uint32_t length = text_[open] == '`' ? 1 : quote_at(open);
    const auto close_end = static_cast<std::uint32_t>(text_.find_last_not_of(" \t\r\n,;)") + 1);
    if (length == 0 || close_end < open + 2 * length) return;
    const Span content{open + length, close_end - length};
    const bool is_closed =
        length == 1 ? text_[content.end] == text_[open] : quote_at(content.end) == length;
    if (!is_closed || content.in(text_).find('(') == std::string_view::npos) return;
    unquote({begin, content.begin}, content);
  }

  void unquote(Span opening, Span content) {
    const Span closing{content.end,
                       static_cast<std::uint32_t>(text_.find_last_not_of(" \t\r\n") + 1)};
    Draft draft = error(codes::syntax_error, opening,
                        "expected a schema, found a string literal that holds one")
                      .safe_fix("remove the quotes", opening, "");
    for (std::uint32_t offset = content.begin; offset + 1 < content.end; ++offset) {
      if (text_[offset] != '\\') continue;
      if (text_[offset + 1] == '"' || text_[offset + 1] == '\'') {
        draft.and_edit({offset, offset + 1}, "");
        mended_.text[offset] = ' ';
      }
      ++offset;
    }
    report(draft.and_edit(closing, ""), opening, "");
    overwrite(closing, "");
    end_ = content.end;
  }

  void step() {
    const char c = mended_.text[at_];
    if (support::is_word_part(c) || c == ' ') {
      ++at_;
    } else if (quote_at(at_) != 0) {
      string();
    } else if (c == '#') {
      comment();
    } else if (rest(at_).starts_with("//") || rest(at_).starts_with("/*")) {
      foreign_comment();
    } else if (rest(at_).starts_with("\\\r\n")) {
      const Span span{at_, at_ + 2};
      report(error(codes::invalid_character, span,
                   "a backslash continues a line only before a bare LF, not CRLF")
                 .safe_fix("join the lines", {at_, at_ + 3}, " "),
             {at_, at_ + 3}, "");
    } else if (!support::is_ascii(c) || c == 0x7F ||
               (c < ' ' && c != '\n' && !support::is_blank(c))) {
      odd_character();
    } else {
      ++at_;
    }
  }

  void string() {
    const char* const text = mended_.text.data();
    if (quote_at(at_) == 1) {
      if (const char* end = string_end(text + at_, text + end_)) {
        at_ = static_cast<std::uint32_t>(end - text);
        return;
      }
    }
    const Span open{at_, at_ + quote_at(at_)};
    std::uint32_t close = open.end;
    while (close < end_ && text_[close] != '\n' && quote_at(close) == 0) ++close;
    const Span closing{close, close + (close < end_ ? quote_at(close) : 0)};
    if (closing.empty() || (open.size() == 1 && closing.size() == 1)) {
      // The grammar reports a string that is never closed.
      if (open.size() == 1)
        at_ = line_end();
      else
        odd_character();
      return;
    }
    const Span culprit = open.size() > 1 ? open : closing;
    mended_.errors.push_back(error(codes::invalid_character, culprit,
                                   "expected `\"`, found the typographic quote {}",
                                   quote(culprit.in(text_)))
                                 .safe_fix("write plain quotes", open, "\"")
                                 .and_edit(closing, "\""));
    overwrite({open.begin, closing.end}, "");
    mended_.text[closing.end - 1] = '"';
    // Keep the content, which matters for a device, by moving it next to the closing quote.
    const std::string_view content = Span{open.end, close}.in(text_);
    mended_.text.replace(closing.end - 2 - content.size(), content.size() + 1,
                         fmt::format("\"{}", content));
    at_ = closing.end;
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
    at_ = std::max(at_, end);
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
      draft.guess("remove the comment", span, " ");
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
                                  support::is_word_part(mended_.text[span.end]);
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
  std::uint32_t at_ = 0;
  std::uint32_t end_;
  MendedText mended_;
};

}  // namespace

MendedText mend_characters(std::string_view text) { return Mender(text).mend(); }

void merge_errors(MendedText& mended, std::vector<Diagnostic>& errors) {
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

std::vector<Diagnostic> find_stray_line_breaks(const Tokens& tokens, std::string_view text) {
  std::vector<Diagnostic> errors;
  std::size_t depth = 0;
  for (std::size_t index = 1; !tokens[index].is(TokenKind::End); ++index) {
    if (tokens[index - 1].is_any("([")) ++depth;
    if (tokens[index - 1].is_any(")]")) --depth;
    if (depth != 0) continue;
    const Span gap{tokens[index - 1].span.end, tokens[index].span.begin};
    const std::string_view blanks = gap.in(text);
    const std::size_t comment = blanks.find('#');
    std::size_t line_break = blanks.find('\n');
    while (line_break < comment && line_break > 0 && blanks[line_break - 1] == '\\') {
      line_break = blanks.find('\n', line_break + 1);
    }
    if (line_break == std::string_view::npos) continue;
    const std::uint32_t offset = gap.begin + static_cast<std::uint32_t>(line_break);
    Draft draft =
        error(codes::syntax_error, {offset, offset + 1},
              "expected {}, found a line break outside all brackets", quote(tokens[index].text));
    errors.push_back(draft.repair(comment == std::string_view::npos, "join the lines", gap, " "));
  }
  return errors;
}

}  // namespace schemacheck::grammar::advice

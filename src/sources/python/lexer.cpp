#include "sources/python/lexer.hpp"

#include <utility>

#include "support/byte_runs.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr int max_nested_f_strings = 8;

constexpr auto name_bytes = support::byte_table(is_name_part);
constexpr auto line_bytes = support::byte_table([](char c) { return !is_line_break(c); });
constexpr auto plain_string_bytes = support::byte_table(
    [](char c) { return !is_line_break(c) && !is_quote(c) && c != '\\' && c != '{'; });

bool is_string_prefix(std::string_view word) {
  return word.size() <= 2 && word.find_first_not_of("rRbBuUfFtT") == std::string_view::npos;
}

/// No expression holds these words, so a line that starts with one ends any open bracket.
bool only_starts_statements(std::string_view word) {
  return word == "def" || word == "class" || word == "import" || word == "return";
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {
    lexed_.tokens.reserve(text.size() / 5);
    lexed_.tokens.emplace_back();
    if (text.starts_with("\xEF\xBB\xBF")) at_ = line_start_ = 3;
  }

  [[gnu::flatten]] LexedText run() && {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ') {
        at_ = static_cast<std::uint32_t>(support::end_of_spaces(text_, at_));
      } else if (name_bytes[static_cast<unsigned char>(c)]) {
        read_word();
      } else {
        read_other(c);
      }
    }
    end_line();
    return std::move(lexed_);
  }

 private:
  [[nodiscard]] char peek(std::uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void skip(const support::ByteTable& bytes) {
    at_ = static_cast<std::uint32_t>(support::end_of_run(text_, at_, bytes));
  }

  void read_word() {
    const std::uint32_t begin = at_;
    const bool is_number = support::is_digit(peek());
    skip(name_bytes);
    while (is_number && peek() == '.') {
      ++at_;
      skip(name_bytes);
    }
    const std::string_view word = text_.substr(begin, at_ - begin);
    if (is_quote(peek()) && is_string_prefix(word)) return read_string(begin);
    if (is_first_on_line_ && !open_.empty() && only_starts_statements(word)) end_line();
    add(is_number ? TokenKind::Number : TokenKind::Name, begin);
  }

  void read_other(char c) {
    const std::uint32_t begin = at_;
    if (is_quote(c)) return read_string(begin);
    ++at_;
    switch (c) {
      case '\n':
      case '\r':
        if (open_.empty()) end_line();
        line_start_ = at_;
        is_first_on_line_ = true;
        return;
      case '\t':
      case '\f': return;
      case '\\': return skip_line_break();
      case '#': return read_comment(begin);
      case '(':
      case '[':
      case '{':
        open_.push_back(static_cast<TokenId>(lexed_.tokens.size()));
        return add(TokenKind::Unclosed, begin);
      case ')':
      case ']':
      case '}': return close_bracket(begin);
      case '*':
      case '/':
      case '<':
      case '>': at_ += peek() == c ? 1 : 0; break;
      case '-': at_ += peek() == '>' ? 1 : 0; break;
      default: break;
    }
    if (peek() == '=' && c != ',' && c != '.' && c != ';') ++at_;
    add(TokenKind::Symbol, begin);
  }

  void skip_line_break() {
    if (peek() == '\r') ++at_;
    if (peek() == '\n') ++at_;
  }

  void read_comment(std::uint32_t begin) {
    skip(line_bytes);
    const Span comment{begin, at_};
    if (comment.in(text_).find("schemacheck:") != std::string_view::npos) {
      lexed_.directive_comments.push_back(comment);
    }
  }

  void close_bracket(std::uint32_t begin) {
    if (open_.empty()) return add(TokenKind::Symbol, begin);
    add(TokenKind::Close, begin);
    Token& opener = lexed_.tokens[open_.back()];
    opener.kind = TokenKind::Open;
    std::swap(opener.partner, lexed_.tokens.back().partner);
    open_.pop_back();
  }

  void read_string(std::uint32_t begin) {
    const bool is_closed = skip_string(begin, 0);
    add(is_closed ? TokenKind::String : TokenKind::Unclosed, begin);
  }

  /// Moves from the opening quote to after the closing one, if there is one.
  bool skip_string(std::uint32_t prefix_begin, int depth) {
    const std::string_view prefix = text_.substr(prefix_begin, at_ - prefix_begin);
    const bool has_fields =
        prefix.find_first_of("fFtT") != std::string_view::npos && depth < max_nested_f_strings;
    const char quote = peek();
    const bool is_triple = peek(1) == quote && peek(2) == quote;
    at_ += is_triple ? 3 : 1;
    for (skip(plain_string_bytes); at_ < text_.size(); skip(plain_string_bytes)) {
      const char c = text_[at_];
      if (is_line_break(c) && !is_triple) return false;
      ++at_;
      if (c == quote && (!is_triple || (peek() == quote && peek(1) == quote))) {
        at_ += is_triple ? 2 : 0;
        return true;
      }
      if (c == '\\' && is_line_break(peek())) {
        skip_line_break();
      } else if (c == '\\' && (peek() == '\\' || peek() == quote)) {
        ++at_;
      } else if (c == '{' && has_fields) {
        skip_field(depth);
      }
    }
    return false;
  }

  /// Since Python 3.12 a field may hold strings with the quotes of the f-string around it.
  void skip_field(int depth) {
    if (peek() == '{') {
      ++at_;
      return;
    }
    for (int brackets = 0; at_ < text_.size() && !is_line_break(peek());) {
      const char c = peek();
      if (brackets == 0 && (c == '}' || c == ':')) return;
      if (is_quote(c)) {
        skip_string(support::to_lower(text_[at_ - 1]) == 'f' ? at_ - 1 : at_, depth + 1);
        continue;
      }
      if (c == '(' || c == '[' || c == '{') ++brackets;
      if (c == ')' || c == ']' || c == '}') --brackets;
      ++at_;
    }
  }

  void add(TokenKind kind, std::uint32_t begin) {
    const auto id = static_cast<TokenId>(lexed_.tokens.size());
    if (lexed_.tokens.back().kind == TokenKind::End) {
      lexed_.lines.push_back({id, begin - line_start_});
    }
    lexed_.tokens.push_back({{begin, at_}, id, kind, text_[begin]});
    is_first_on_line_ = false;
  }

  void end_line() {
    open_.clear();
    if (lexed_.tokens.back().kind == TokenKind::End) return;
    const std::uint32_t end = lexed_.tokens.back().span.end;
    lexed_.tokens.push_back({{end, end}, static_cast<TokenId>(lexed_.tokens.size())});
  }

  std::string_view text_;
  std::uint32_t at_ = 0;
  std::uint32_t line_start_ = 0;
  bool is_first_on_line_ = true;
  std::vector<TokenId> open_;
  LexedText lexed_;
};

}  // namespace

LexedText lex(std::string_view text) { return Lexer(text).run(); }

}  // namespace schemacheck::sources::python

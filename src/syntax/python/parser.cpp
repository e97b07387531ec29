#include "syntax/python/parser.hpp"

#include <algorithm>

namespace schemacheck::syntax::python {
namespace {

/// The most that one block adds to the height: a `Try`, its handlers, a `Handler` and its `Block`.
constexpr std::size_t height_of_block = 4;

bool is_closer(Token token) {
  return token == Token::CloseRound || token == Token::CloseSquare || token == Token::CloseCurly;
}

}  // namespace

Parser::Parser(std::string_view text, std::vector<Record>& records, std::vector<Span>& directives,
               std::vector<Span>& unread)
    : text_(text),
      lexer_(text, 0, &directives),
      records_(records),
      unread_(unread),
      rereading_allowed_(text.size()) {
  records_.reserve(std::min(text.size() / 6, max_nodes));
}

void Parser::file() {
  lexer_.advance();
  statements(0);
  finish({0, 0}, Kind::Block);
  stack_.back().span = {0, static_cast<std::uint32_t>(text_.size())};
  records_.push_back(stack_.back());
}

Token Parser::next_token() const {
  Lexer ahead = lexer_;
  ahead.advance();
  return ahead.token();
}

void Parser::push(Kind kind, Span span, std::uint8_t detail) {
  // It is made in place, since copying a record that was just made stalls the processor.
  stack_.emplace_back() = {.span = span, .kind = kind, .detail = detail};
}

void Parser::leaf(Kind kind) {
  push(kind, lexer_.span());
  lexer_.advance();
  stop_if_full();
}

void Parser::optional(Token introducer, Production production) {
  if (!take(introducer)) return absent();
  (this->*production)();
}

void Parser::finish(Start from, Kind kind, std::uint8_t detail) {
  const std::uint32_t end = lexer_.previous_end();
  Record parent{.span = {std::min(from.offset, end), end},
                .first_child = static_cast<std::uint32_t>(records_.size()),
                .child_count = static_cast<std::uint32_t>(stack_.size() - from.child),
                .kind = kind,
                .detail = detail};
  std::size_t height = 0;
  for (std::size_t child = from.child; child < stack_.size(); ++child) {
    height = std::max<std::size_t>(height, stack_[child].height + 1);
    records_.push_back(stack_[child]);
  }
  stack_.resize(from.child);
  if (kind < Kind::Block) stop_if_full();
  // An expression leaves room for the statements around it, which are therefore never too high.
  if (kind < Kind::Block && kind != Kind::Items &&
      height + height_of_block * (blocks_ + 2) > max_depth) {
    return unread(parent.span);
  }
  parent.height = static_cast<std::uint8_t>(height);
  stack_.emplace_back() = parent;
}

void Parser::stop_if_full() {
  if (stack_.size() + records_.size() <= max_nodes) return;
  is_full_ = true;
  fail();
}

void Parser::unread(Span span) {
  push(Kind::Error, span);
  unread_.push_back(span);
}

void Parser::fail_at(std::uint32_t offset) {
  if (!failure_) failure_ = offset;
  lexer_.resume(static_cast<std::uint32_t>(text_.size()), 0);
}

Parser::Checkpoint Parser::checkpoint() const {
  return {lexer_, stack_.size(), records_.size(), unread_.size()};
}

void Parser::drop_nodes(const Checkpoint& since) {
  stack_.resize(since.stack);
  records_.resize(since.records);
  unread_.resize(since.unread);
}

void Parser::roll_back(const Checkpoint& to) {
  drop_nodes(to);
  lexer_ = to.lexer;
  failure_.reset();
}

/// Goes on at the next line that is indented no further, even if a bracket was left open.
void Parser::recover(const Checkpoint& statement) {
  const std::uint32_t failure = failure_.value_or(0);
  roll_back(statement);
  const std::uint32_t begin = lexer_.span().begin;
  const std::uint32_t indent = lexer_.indent();
  const std::size_t read = failure - std::min(failure, begin);
  const std::uint32_t earliest = read <= rereading_allowed_ ? begin : failure;
  rereading_allowed_ -= std::min(read, rereading_allowed_);
  while (!at(Token::End)) {
    const bool starts_line = at(Token::Newline);
    lexer_.skim();
    if (starts_line && !is_full_ && lexer_.indent() <= indent && !is_closer(lexer_.token()) &&
        lexer_.span().begin >= earliest) {
      break;
    }
  }
  // A continued line may be empty, so that no token has ended since it began.
  unread({begin, std::max(begin, lexer_.previous_end())});
}

}  // namespace schemacheck::syntax::python

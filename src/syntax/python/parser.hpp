#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/python/lexer.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::syntax::python {

/// Recursive descent. Each production leaves one node on a stack, from which `finish` takes the
/// children of the next. After `fail` the text seems to end, until the statement recovers.
class Parser {
 public:
  Parser(std::string_view text, std::vector<Record>& records, std::vector<Span>& directives,
         std::vector<Span>& unread);

  /// Makes the root the last record.
  void file();

 private:
  /// Where a node starts, on the stack and in the text.
  struct Start {
    std::uint32_t child;
    std::uint32_t offset;
  };
  struct Checkpoint {
    Lexer lexer;
    std::size_t stack;
    std::size_t records;
    std::size_t unread;
  };
  using Production = void (Parser::*)();

  /// Counts one level of recursion.
  class Nested {
   public:
    explicit Nested(Parser& parser) : parser_(parser) {
      if (++parser.nesting_ > max_depth) parser.fail();
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  // parser.cpp
  [[nodiscard]] bool at(Token token) const { return lexer_.token() == token; }
  [[nodiscard]] bool at(Op op) const { return at(Token::Operator) && lexer_.op() == op; }
  template <typename TokenOrOp>
  bool take(TokenOrOp wanted) {
    if (!at(wanted)) return false;
    lexer_.advance();
    return true;
  }
  void expect(Token token) {
    if (!take(token)) fail();
  }
  [[nodiscard]] Start start() const {
    return {static_cast<std::uint32_t>(stack_.size()), lexer_.span().begin};
  }
  [[nodiscard]] Token next_token() const;
  void push(Kind kind, Span span, std::uint8_t detail = 0);
  void leaf(Kind kind);
  void absent() { push(Kind::Absent, {}); }
  void optional(Token introducer, Production production);
  void finish(Start from, Kind kind, std::uint8_t detail = 0);
  void finish(Start from, Kind kind, Op op) { finish(from, kind, static_cast<std::uint8_t>(op)); }
  void stop_if_full();
  void unread(Span span);
  void fail() { fail_at(lexer_.span().begin); }
  void fail_at(std::uint32_t offset);
  [[nodiscard]] Checkpoint checkpoint() const;
  void drop_nodes(const Checkpoint& since);
  void roll_back(const Checkpoint& to);
  void recover(const Checkpoint& statement);

  // expressions.cpp
  [[nodiscard]] bool at_expression() const;
  void name();
  void bare_tuple(Production item);
  void expressions() { bare_tuple(&Parser::element); }
  void value();
  void targets() { bare_tuple(&Parser::target); }
  void target();
  void element();
  void named_expression();
  void expression();
  void lambda();
  void disjunction();
  void conjunction();
  void inversion();
  Op comparison_operator();
  void binary(int min_precedence);
  void factor();
  void primary();
  void atom();

  // displays.cpp
  void display(Kind kind, Token closer);
  void elements(Start from, Production item, Token closer);
  void entry();
  void generators();
  void arguments();
  void subscript();
  void parameters(Token closer);
  void type_parameters();

  // strings.cpp
  void strings();
  std::uint32_t formatted(Quotes quotes, std::uint32_t from, bool is_format);
  std::uint32_t field(Quotes quotes, std::uint32_t from);

  // statements.cpp
  void statements(std::uint32_t indent);
  void simple_statements();
  void simple_statement();
  void assignment();
  void import_statement();
  void import_from();
  void dotted_name();
  void alias();
  void separated(Production item);

  // compound_statements.cpp
  bool compound_statement();
  void block();
  bool take_clause(Token keyword, std::uint32_t indent);
  void optional_clause(Token keyword, std::uint32_t indent);
  void if_statement();
  void loop(Start from, Op op);
  void with_statement(Start from, Op op);
  void with_item();
  void try_statement();
  bool match_statement();
  void match_case();
  void definition();

  std::string_view text_;
  Lexer lexer_;
  std::vector<Record>& records_;
  std::vector<Span>& unread_;
  std::vector<Record> stack_;
  std::optional<std::uint32_t> failure_;  // its offset
  std::size_t rereading_allowed_;         // in bytes, which keeps recovery linear
  std::size_t nesting_ = 0;
  std::size_t blocks_ = 0;
  bool is_full_ = false;
  bool is_in_pattern_ = false;
};

}  // namespace schemacheck::syntax::python

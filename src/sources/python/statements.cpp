#include "sources/python/statements.hpp"

#include <utility>

namespace schemacheck::sources::python {
namespace {

bool is_error_expectation(std::string_view name) {
  return name.starts_with("assertRaises") || name.starts_with("assert_raises") ||
         name == "raises" || name == "xfail" || name == "expectedFailure";
}

class StatementReader {
 public:
  StatementReader(const Code& code, std::size_t lines) : code_(code) {
    statements_.reserve(lines + 1);
  }

  void add_line(Tokens line, std::uint32_t indent) {
    StatementId previous = 0;
    while (open_.size() > 1 && open_.back().indent >= indent) previous = close_block();
    if (const std::string_view keyword = header_keyword(line); !keyword.empty()) {
      const TokenId colon = code_.find(line, ":");
      add_header({line.begin, colon}, keyword, indent, previous);
      line.begin = std::min(colon + 1, line.end);
    }
    while (!line.empty()) {
      const TokenId end = code_.find(line, ";");
      if (end > line.begin) add({line.begin, end});
      line.begin = std::min(end + 1, line.end);
    }
  }

  std::vector<Statement> finish() && {
    while (!open_.empty()) close_block();
    return std::move(statements_);
  }

 private:
  struct OpenBlock {
    StatementId header = 0;
    std::uint32_t indent = 0;
  };

  [[nodiscard]] std::string_view header_keyword(Tokens line) const {
    const std::string_view word = code_.word(line.begin + (code_.is(line.begin, "async") ? 1 : 0));
    const bool is_header = is_one_of(word, {"if", "def", "else", "elif", "for", "with", "class",
                                            "while", "try", "except", "finally"}) ||
                           (is_one_of(word, {"match", "case"}) && code_.is(line.end - 1, ":"));
    return is_header ? word : std::string_view();
  }

  StatementId close_block() {
    const StatementId header = open_.back().header;
    statements_[header].body_end = static_cast<StatementId>(statements_.size());
    open_.pop_back();
    return header;
  }

  void add_header(Tokens tokens, std::string_view keyword, std::uint32_t indent,
                  StatementId previous) {
    const StatementId id = add(tokens);
    statements_[id].keyword = keyword;
    if (previous != 0 && is_one_of(keyword, {"elif", "else", "except", "case"})) {
      statements_[id].first_arm = statements_[previous].first_arm;
    }
    if (open_.size() <= max_block_depth) open_.push_back({id, indent});
  }

  StatementId add(Tokens tokens) {
    const auto id = static_cast<StatementId>(statements_.size());
    Statement statement{.tokens = tokens, .parent = open_.back().header};
    const Statement& parent = statements_[statement.parent];
    statement.scope = is_one_of(parent.keyword, {"def", "class"}) ? statement.parent : parent.scope;
    statement.body_end = id + 1;
    statement.first_arm = id;
    const Statement& previous = statements_.back();
    statement.expects_error =
        parent.expects_error || (previous.expects_error && code_.is(previous.tokens.begin, "@"));
    const bool is_decorator = code_.is(tokens.begin, "@");
    for (TokenId at = tokens.begin; at < tokens.end && !statement.expects_error; ++at) {
      if (!is_decorator && !code_.is(at + 1, "(")) continue;
      statement.expects_error = is_error_expectation(code_.word(at));
    }
    if (statement.expects_error) statements_[statement.scope].tests_errors = true;
    statements_.push_back(statement);
    return id;
  }

  const Code& code_;
  std::vector<Statement> statements_{1};
  std::vector<OpenBlock> open_{1};
};

}  // namespace

std::vector<Statement> read_statements(const Code& code, const std::vector<LogicalLine>& lines) {
  StatementReader reader(code, lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const TokenId next = i + 1 < lines.size() ? lines[i + 1].first : code.token_count();
    reader.add_line({lines[i].first, next - 1}, lines[i].indent);
  }
  return std::move(reader).finish();
}

}  // namespace schemacheck::sources::python

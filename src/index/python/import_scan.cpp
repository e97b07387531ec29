#include "index/python/import_scan.hpp"

#include <algorithm>
#include <optional>

#include "support/search.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::index::python {
namespace {

using syntax::python::Lexer;
using syntax::python::Token;

/// Where a statement would start that has `import` at `keyword`.
std::optional<std::uint32_t> start_of_import(std::string_view text, std::size_t keyword) {
  constexpr std::size_t longest_path = 256;
  for (std::size_t at = keyword; keyword - at < longest_path; --at) {
    const std::string_view before = text.substr(0, at);
    if (at == 0 || before.back() == ';' || before.back() == ':') return at;
    if (!syntax::python::is_line_break(before.back())) continue;
    const std::string_view line = before.substr(0, at - (before.ends_with("\r\n") ? 2 : 1));
    if (!line.ends_with('\\')) return at;
  }
  return std::nullopt;
}

bool starts_with_import(std::string_view line) {
  line.remove_prefix(line.find_first_not_of(" \t\f\xEF\xBB\xBF"));
  return line.starts_with("import") || line.starts_with("from");
}

class ImportScanner {
 public:
  using Visit = std::function<void(const WrittenImport&)>;

  explicit ImportScanner(const Visit& visit) : visit_(visit) {}

  /// Gives the offset up to which it has read.
  std::size_t read_statement(std::string_view text, std::uint32_t from) {
    lexer_ = Lexer(text, from);
    lexer_.advance();
    import_.level = 0;
    if (take(Token::Import)) {
      read_modules();
    } else if (take(Token::From)) {
      read_names();
    }
    return lexer_.token() == Token::Newline ? lexer_.previous_end() : lexer_.span().end;
  }

 private:
  bool take(Token token) {
    if (lexer_.token() != token) return false;
    lexer_.advance();
    return true;
  }

  std::string_view read_name() {
    const std::string_view name = lexer_.word();
    return take(Token::Name) ? name : "";
  }

  std::string_view read_local() { return take(Token::As) ? read_name() : ""; }

  void read_module() {
    import_.module = read_name();
    while (!import_.module.empty() && take(Token::Dot)) (import_.module += '.') += read_name();
  }

  void read_modules() {
    do {
      read_module();
      if (import_.module.empty()) return;
      import_.aliases = {{"", read_local()}};
      visit_(import_);
    } while (take(Token::Comma));
  }

  void read_names() {
    for (; lexer_.token() == Token::Dot || lexer_.token() == Token::Ellipsis; lexer_.advance()) {
      import_.level += lexer_.span().size();
    }
    read_module();
    if (!take(Token::Import)) return;
    import_.aliases.clear();
    if (lexer_.word() == "*") import_.aliases.push_back({"*", ""});
    take(Token::OpenRound);
    while (lexer_.token() == Token::Name) {
      import_.aliases.push_back({read_name(), read_local()});
      if (!take(Token::Comma)) break;
    }
    if (!import_.aliases.empty()) visit_(import_);
  }

  const Visit& visit_;
  Lexer lexer_{""};
  WrittenImport import_;
};

}  // namespace

void scan_imports(std::string_view text, const std::function<void(const WrittenImport&)>& visit) {
  constexpr std::string_view keyword = "import";
  ImportScanner scanner(visit);
  std::size_t read = 0;
  for (std::size_t at = 0; (at = support::search(text, keyword, at)) != std::string_view::npos;
       at = std::max(at + 1, read)) {
    const std::optional<std::uint32_t> start = start_of_import(text, at);
    const bool is_statement = start && *start >= read && starts_with_import(text.substr(*start));
    if (is_statement) read = scanner.read_statement(text, *start);
  }
}

}  // namespace schemacheck::index::python

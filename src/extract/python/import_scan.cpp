#include "extract/python/import_scan.hpp"

#include <optional>

#include "extract/python/import_paths.hpp"
#include "extract/python/walk.hpp"
#include "support/search.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::extract::python {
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
  ImportScanner(const Modules& modules, FileId file, std::uint32_t from,
                std::vector<ImportedName>& found)
      : paths_(modules.paths()),
        file_(file),
        lexer_(modules.snapshot().text(file), from),
        found_(found) {}

  /// Gives the offset up to which it has read.
  std::size_t read_statement() {
    lexer_.advance();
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

  std::string read_dotted() {
    std::string dotted;
    while (lexer_.token() == Token::Name) {
      dotted += lexer_.word();
      lexer_.advance();
      if (!take(Token::Dot)) break;
      dotted += '.';
    }
    return dotted;
  }

  void add(const Meaning& module, std::string_view name, std::string_view local) {
    if (module.file && !local.empty())
      found_.push_back({*module.file, std::string(name), std::string(local)});
  }

  void read_modules() {
    do {
      const std::string dotted = read_dotted();
      const std::string local = take(Token::As) ? read_dotted() : "";
      if (dotted.empty()) return;
      add(paths_.find(file_, 0, dotted), "", local.empty() ? last_part(dotted) : local);
      const std::string top = dotted.substr(0, dotted.find('.'));
      if (local.empty() && top != dotted) add(paths_.find(file_, 0, top), "", top);
    } while (take(Token::Comma));
  }

  void read_names() {
    unsigned level = 0;
    for (; lexer_.token() == Token::Dot || lexer_.token() == Token::Ellipsis; lexer_.advance()) {
      level += lexer_.span().size();
    }
    const std::string dotted = read_dotted();
    if (!take(Token::Import)) return;
    const Meaning module = paths_.find(file_, level, dotted);
    if (module.is != Meaning::Is::Module) return;
    if (lexer_.word() == "*") return add(module, "*", "*");
    take(Token::OpenRound);
    while (lexer_.token() == Token::Name) {
      const std::string name = read_dotted();
      const std::string local = take(Token::As) ? read_dotted() : name;
      add(module, name, local);
      add(paths_.submodule(module, name), "", local);
      if (!take(Token::Comma)) return;
    }
  }

  const ImportPaths& paths_;
  FileId file_;
  Lexer lexer_;
  std::vector<ImportedName>& found_;
};

}  // namespace

std::vector<ImportedName> scan_imports(const Modules& modules, FileId file) {
  constexpr std::string_view keyword = "import";
  const std::string_view text = modules.snapshot().text(file);
  std::vector<ImportedName> found;
  std::size_t read = 0;
  for (std::size_t at = 0; (at = support::search(text, keyword, at)) != std::string_view::npos;
       ++at) {
    const std::optional<std::uint32_t> start = at < read ? std::nullopt : start_of_import(text, at);
    const bool is_statement = start && *start >= read && starts_with_import(text.substr(*start));
    if (is_statement) read = ImportScanner(modules, file, *start, found).read_statement();
  }
  return found;
}

}  // namespace schemacheck::extract::python

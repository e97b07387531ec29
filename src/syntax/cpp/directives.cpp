#include "syntax/cpp/directives.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "syntax/cpp/condition.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t most_directive_tokens = 65536;
constexpr std::size_t most_tokens_of_all_directives = std::size_t{1} << 20U;
constexpr std::size_t no_line = ~std::size_t{0};

struct Line {
  Directive directive{};
  std::string_view keyword{};
  std::vector<Token> tokens{};     // after the keyword
  std::size_t next_arm = no_line;  // the line that ends the arm which this one starts
  bool has_error = false;          // that arm has an `#error` of its own
  bool is_dead = false;

  [[nodiscard]] bool opens() const {
    return keyword == "if" || keyword == "ifdef" || keyword == "ifndef";
  }
  [[nodiscard]] bool continues() const { return keyword.starts_with("elif") || keyword == "else"; }
};

/// Jinja's blocks are conditionals too.
std::string_view keyword_of_statement(const Token& statement) {
  Lexer words({.text = statement.text.substr(2)});
  Token keyword = words.next();
  if (!keyword.is_word()) keyword = words.next();  // the `-` of `{%-`
  if (keyword.is_any({"if", "for", "macro"})) return "if";
  if (keyword.is_any({"endif", "endfor", "endmacro"})) return "endif";
  return keyword.is_any({"elif", "else"}) ? keyword.text : "";
}

class DirectiveReader {
 public:
  DirectiveReader(const Source& source, bool (*is_reserved)(std::string_view))
      : file_{source}, is_reserved_(is_reserved) {}

  Directives read() && {
    collect_lines();
    file_.lines.reserve(lines_.size());
    link_arms();
    ArmId arm = 0;
    for (std::size_t i = 0; i < lines_.size(); i = lines_[i].is_dead ? lines_[i].next_arm : i + 1) {
      Line& line = lines_[i];
      if (line.opens()) settle_conditional(i, arm);
      if (line.opens() || line.continues() || line.keyword == "endif") arm = line.directive.arm;
      line.directive.arm = arm;
      if (line.keyword == "define" || line.keyword == "undef") define(i);
      if (line.keyword == "include" || line.keyword == "import") include(line);
      if (line.is_dead) line.directive.resume = start_of(line.next_arm);
      file_.lines.push_back(line.directive);
    }
    return std::move(file_);
  }

 private:
  void collect_lines() {
    Lexer lexer(file_.source);
    for (Token mark = lexer.next_landmark(false); mark.kind != TokenKind::End;
         mark = lexer.next_landmark(false)) {
      Line& line = lines_.emplace_back();
      const bool is_statement = mark.kind == TokenKind::Template;
      line.keyword = is_statement ? keyword_of_statement(mark) : lexer.next_in_line().text;
      if (is_statement) line.tokens = {mark};
      if (!is_statement) read_rest(lexer, line);
      line.directive.span = {mark.span.begin, lexer.position()};
      // A Jinja statement stays as a token, after the edge that it makes.
      line.directive.resume = is_statement ? mark.span.begin : lexer.position();
    }
  }

  void read_rest(Lexer& lexer, Line& line) {
    const std::size_t limit = line.keyword == "include" || line.keyword == "pragma"
                                  ? 1
                                  : std::clamp<std::size_t>(tokens_left_, 1, most_directive_tokens);
    bool is_cut = false;
    line_tokens_.clear();
    for (Token token = lexer.next_in_line(); token.kind != TokenKind::End;
         token = lexer.next_in_line()) {
      token.is_in_macro = true;
      is_cut = line_tokens_.size() == limit;
      if (!is_cut) line_tokens_.push_back(token);
    }
    line.tokens = line_tokens_;
    tokens_left_ -= std::min(tokens_left_, line.tokens.size());
    if (is_cut && line.keyword == "define") line.keyword = "undef";
  }

  void link_arms() {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      Line& line = lines_[i];
      if (line.keyword == "error" && !open.empty()) lines_[open.back()].has_error = true;
      if (line.continues() || line.keyword == "endif") {
        if (open.empty()) line.keyword = "";
        if (open.empty()) continue;
        lines_[open.back()].next_arm = i;
        open.pop_back();
      }
      if (line.opens() || line.continues()) open.push_back(i);
    }
  }

  /// Decides which arms are live, and gives them their edges.
  void settle_conditional(std::size_t first, ArmId outer) {
    std::vector<Line*> live;
    ArmId rest = outer;  // where no arm so far was taken
    bool is_settled = false;
    const SureMacro sure = [&](std::string_view name) {
      const std::vector<Macro>* all = file_.macros.by_name.find(name);
      const bool is_sure = all != nullptr && !all->back().is_undefined &&
                           file_.arms.implies(outer, all->back().arm) && !all->back().is_default;
      return is_sure ? &all->back() : nullptr;
    };
    std::size_t i = first;
    for (; i != no_line && lines_[i].keyword != "endif"; i = lines_[i].next_arm) {
      Line& line = lines_[i];
      const Condition condition =
          is_include_guard(i) ? Condition{true} : read_condition(line.keyword, line.tokens, sure);
      line.is_dead = is_settled || condition.value == false || line.has_error;
      is_settled = is_settled || condition.value == true;
      line.directive.arm = rest;
      if (line.is_dead) continue;
      live.push_back(&line);
      if (condition.value) continue;
      const std::uint32_t id = identity_of(condition, line.tokens);
      line.directive.arm = file_.arms.add(rest, {id, condition.is_negated});
      rest = file_.arms.add(rest, {id, !condition.is_negated});
    }
    if (i != no_line) lines_[i].directive.arm = outer;
    if (live.size() == 1 && is_settled) live[0]->directive.arm = outer;
    if (live.empty() || (live.size() == 1 && is_settled)) return;
    for (Line* line : live) {
      line->directive.edge = line == live[0] ? TokenKind::If : TokenKind::Else;
      line->directive.endif = start_of(i);
    }
    if (i != no_line) lines_[i].directive.edge = TokenKind::EndIf;
  }

  /// A condition is another one once the file has changed a macro in it.
  [[nodiscard]] std::uint32_t identity_of(const Condition& condition, Tokens tokens) const {
    std::size_t hash = std::hash<std::string>()(condition.key);
    for (const Token& token : tokens) {
      if (const auto* macros = file_.macros.by_name.find(token.text))
        hash = hash * 31 + macros->size();
    }
    return static_cast<std::uint32_t>(hash) | 1U << 31U;
  }

  /// Whether line `i` is `#ifndef NAME` and the next defines that name.
  [[nodiscard]] bool is_followed_by_its_definition(std::size_t i) const {
    return lines_[i].keyword == "ifndef" && lines_[i].tokens.size() == 1 && i + 1 < lines_.size() &&
           lines_[i + 1].keyword == "define" && !lines_[i + 1].tokens.empty() &&
           lines_[i].tokens[0].text == lines_[i + 1].tokens[0].text;
  }

  [[nodiscard]] bool is_include_guard(std::size_t i) const {
    return i <= 1 && lines_[i].next_arm == lines_.size() - 1 && is_followed_by_its_definition(i) &&
           lines_[i + 1].tokens.size() == 1;
  }

  void define(std::size_t i) {
    Line& line = lines_[i];
    const Tokens tokens = line.tokens;
    if (tokens.empty() || !tokens[0].is_word() || is_reserved_(tokens[0].text)) return;
    Macro macro = line.keyword == "define" ? read_macro(tokens) : Macro{.is_undefined = true};
    macro.offset = line.directive.span.begin;
    macro.arm = line.directive.arm;
    macro.is_default = !macro.is_function_like && i > 0 && is_followed_by_its_definition(i - 1);
    macro.tokens = std::move(line.tokens);
    file_.macros.filter.add(tokens[0].text);
    file_.macros.by_name.add(tokens[0].text).push_back(std::move(macro));
  }

  void include(Line& line) {
    const Tokens tokens = line.tokens;
    Include found{"", !tokens.empty() && tokens[0].text.starts_with('"')};
    if (found.is_quoted || (!tokens.empty() && tokens[0].is("<"))) {
      const Span rest{tokens[0].span.begin + 1, line.directive.span.end};
      found.path = rest.in(file_.source.text);
      found.path = found.path.substr(0, found.path.find_first_of("\">"));
    }
    line.directive.include = static_cast<std::uint32_t>(file_.includes.size());
    file_.includes.push_back(found);
  }

  [[nodiscard]] std::uint32_t start_of(std::size_t line) const {
    return line == no_line ? static_cast<std::uint32_t>(file_.source.text.size())
                           : lines_[line].directive.span.begin;
  }

  Directives file_;
  bool (*is_reserved_)(std::string_view);
  std::vector<Line> lines_;
  std::vector<Token> line_tokens_;
  std::size_t tokens_left_ = most_tokens_of_all_directives;
};

}  // namespace

std::size_t Directives::first_from(std::uint32_t offset) const {
  const auto is_before = [&](const Directive& line) { return line.span.begin < offset; };
  return static_cast<std::size_t>(std::ranges::partition_point(lines, is_before) - lines.begin());
}

ArmId Directives::arm_at(std::uint32_t offset) const {
  const std::size_t next = first_from(offset);
  return next == 0 ? 0 : lines[next - 1].arm;
}

Meaning Directives::macro_at(std::string_view name, std::uint32_t offset) const {
  return macros.filter.may_have(name) ? macros.find(name, offset, arm_at(offset), arms) : Meaning{};
}

std::vector<Span> find_directive_comments(const Source& source) {
  std::vector<Span> comments;
  Lexer lexer(source);
  lexer.keep_directive_comments(comments);
  while (lexer.next_landmark(false).kind != TokenKind::End) {
  }
  return comments;
}

Directives read_directives(FileId file, std::string_view text,
                           bool (*is_reserved)(std::string_view name)) {
  return DirectiveReader({file, text, is_template(text)}, is_reserved).read();
}

}  // namespace schemacheck::syntax::cpp

#include "sources/cpp/functions.hpp"

#include <map>
#include <utility>

#include "sources/cpp/cursor.hpp"
#include "sources/cpp/writes.hpp"

namespace schemacheck::sources::cpp {
namespace {

constexpr std::size_t most_head_tokens = 512;
constexpr std::size_t most_body_tokens = 262144;
constexpr std::size_t most_kernel_parameters = 1024;
constexpr std::size_t most_enclosing_scopes = 16;
constexpr std::size_t longest_scope_name = 256;

std::size_t ending_of(std::string_view name) {
  const auto byte = [&](std::size_t back) -> std::size_t {
    return static_cast<unsigned char>(name[name.size() - back]);
  };
  return byte(1) << 8U | (name.size() > 1 ? byte(2) : 0);
}

std::optional<std::vector<Declared>> read_parameters(const Group& list, const Shadowed& shadowed) {
  std::vector<Declared> parameters;
  if (list.tokens.size() == 1 && list.tokens[0].is("void")) return parameters;
  const auto is_edge = [](const Token& token) { return token.is_edge(); };
  if (!list.is_closed || std::any_of(list.tokens.begin(), list.tokens.end(), is_edge)) {
    return std::nullopt;
  }
  for (const Tokens tokens : split_at_commas(list.tokens, Angles::Nest)) {
    std::optional<Declared> parameter = read_parameter(tokens, shadowed);
    if (!parameter || parameters.size() == most_kernel_parameters) return std::nullopt;
    parameters.push_back(std::move(*parameter));
  }
  return parameters;
}

/// Reads from after the `(` of a parameter list to the end of the declaration or the body.
void read_rest(Cursor& cursor, const Shadowed& shadowed, Function& function) {
  function.parameters = read_parameters(cursor.take_parenthesised(), shadowed);
  std::vector<Token> trailer;
  while (!cursor.peek().is_any({"{", ";", "}"}) && cursor.peek().kind != TokenKind::End &&
         cursor.peek().kind != TokenKind::Else && trailer.size() < most_head_tokens) {
    trailer.push_back(cursor.next());
  }
  if (std::any_of(trailer.begin(), trailer.end(), [](const Token& t) { return t.is("->"); })) {
    function.returned = read_return_type(trailer, shadowed);
  }
  if (!cursor.accept("{")) return;
  const Group body = cursor.take_block(most_body_tokens);
  function.has_body = true;
  if (function.parameters)
    function.writes = find_writes(body.tokens, *function.parameters, function.returned);
}

/// Walks the declarations of a file, and skips the bodies of other functions.
class FunctionFinder {
 public:
  FunctionFinder(std::string_view text, const FunctionNames& names)
      : cursor_(text), names_(names) {}

  std::vector<Function> find() && {
    for (Token token = cursor_.next(); token.kind != TokenKind::End; token = cursor_.next()) {
      if (token.is("{")) {
        on_open_brace();
      } else if (token.is(";")) {
        note_alias();
      } else if (token.is_word() && names_.contains(token.text) && cursor_.accept("(")) {
        on_function(token);
      } else if (!token.is("}") && !token.is_edge() && head_.size() < most_head_tokens) {
        head_.push_back(token);
        continue;
      }
      head_.clear();
    }
    return std::move(functions_);
  }

 private:
  struct Scope {
    std::vector<std::string_view> names{};
    bool is_class = false;
  };

  /// The index in the head after any `template <...>`, whose parameters are added to `shadowed`.
  std::size_t skip_template_head(Shadowed& shadowed) const {
    if (head_.size() < 2 || !head_[0].is("template") || !head_[1].is("<")) return 0;
    const std::size_t end = after_group(head_, 1);
    for (std::size_t i = 2; i < end; ++i) {
      if (head_[i - 1].is_any({"typename", "class"}) && is_type_name(head_[i])) {
        shadowed.insert(head_[i].text);
      }
    }
    return end;
  }

  void on_open_brace() {
    Shadowed ignored;
    const Tokens head = Tokens(head_).subspan(skip_template_head(ignored));
    const auto keyword = std::find_if(head.begin(), head.end(), [](const Token& token) {
      return token.is_any({"namespace", "struct", "class"});
    });
    const auto is_parenthesis = [](const Token& token) { return token.is("("); };
    const bool is_linkage = !head.empty() && head.back().is_string();
    if (!is_linkage &&
        (keyword == head.end() || std::any_of(keyword, head.end(), is_parenthesis))) {
      cursor_.skip_block();
      return;
    }
    Scope scope{.is_class = !is_linkage && !keyword->is("namespace")};
    for (auto token = keyword; token != head.end() && !token->is_any({":", "<"}); ++token) {
      if (token == keyword || !token->is_word() || token->is_any({"final", "inline"})) continue;
      if (scope.is_class) scope.names.clear();  // what came before was an attribute
      scope.names.push_back(token->text.substr(0, longest_scope_name));
    }
    cursor_.open_scope();
    scopes_.push_back(std::move(scope));
  }

  /// `using Scalar = float;` hides PyTorch's type, unlike `using Tensor = at::Tensor;`.
  void note_alias() {
    if (head_.size() < 3) return;
    const bool is_typedef = head_[0].is("typedef");
    if (!is_typedef && !(head_[0].is("using") && head_[2].is("="))) return;
    const Token& alias = is_typedef ? head_.back() : head_[1];
    const Token& target = is_typedef ? head_.end()[-2] : head_.back();
    if (alias.text != target.text && is_type_name(alias)) shadowed_.insert(alias.text);
  }

  void on_function(const Token& name) {
    Function function{std::string(name.text), name.span};
    Shadowed shadowed = shadowed_;
    Tokens head = Tokens(head_).subspan(skip_template_head(shadowed));
    if (std::any_of(head.begin(), head.end(), [](const Token& t) { return t.is("="); })) return;
    if (!head.empty() && head.back().is_any({"(", ","})) return;
    const auto add_scope = [&](std::string_view part) {
      if (function.scope.size() < most_enclosing_scopes) function.scope.emplace_back(part);
    };
    for (; head.size() > 1 && head.back().is("::"); head = head.first(head.size() - 2)) {
      add_scope(head.last(2)[0].text);
    }
    function.is_member = scopes_[cursor_.scope()].is_class;
    Cursor::ScopeId scope = cursor_.scope();
    for (std::size_t i = 0; scope != 0 && i < most_enclosing_scopes; ++i) {
      std::for_each(scopes_[scope].names.rbegin(), scopes_[scope].names.rend(), add_scope);
      scope = cursor_.parent_of(scope);
    }
    std::reverse(function.scope.begin(), function.scope.end());
    function.returned = read_return_type(head, shadowed);
    read_rest(cursor_, shadowed, function);
    if (++counts_[name.text] <= most_functions_of_one_name)
      functions_.push_back(std::move(function));
  }

  Cursor cursor_;
  const FunctionNames& names_;
  std::vector<Token> head_;  // the declaration so far
  std::vector<Scope> scopes_{Scope{}};
  Shadowed shadowed_;
  std::map<std::string_view, std::size_t> counts_;
  std::vector<Function> functions_;
};

}  // namespace

void FunctionNames::add(std::string_view name) {
  if (name.empty()) return;
  names_.emplace(name);
  hashes_.insert(NameSketch::hash_of(name));
  endings_.set(ending_of(name));
}

bool FunctionNames::contains(std::string_view name) const {
  return !name.empty() && endings_[ending_of(name)] && names_.contains(name);
}

std::vector<Function> find_functions(std::string_view text, const FunctionNames& names) {
  return FunctionFinder(text, names).find();
}

std::optional<Function> read_lambda(std::string_view text, Span span) {
  if (span.end > text.size()) return std::nullopt;
  Cursor cursor(text.substr(0, span.end), span.begin);
  if (!cursor.accept("[") || !cursor.accept("]") || !cursor.accept("(")) return std::nullopt;
  Function function{"lambda", {span.begin, cursor.offset()}};
  read_rest(cursor, {}, function);
  return function;
}

}  // namespace schemacheck::sources::cpp

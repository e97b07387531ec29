#include <algorithm>
#include <set>
#include <utility>

#include "sources/python/names.hpp"

namespace schemacheck::sources::python {
namespace {

class AssignmentReader {
 public:
  explicit AssignmentReader(const Code& code) : code_(code) {}

  std::vector<Assignment> run() && {
    found_.reserve(code_.statements().size());
    for (id_ = 1; id_ < code_.statements().size(); ++id_) read_statement(code_.statement(id_));
    std::sort(found_.begin(), found_.end(), [](const Assignment& a, const Assignment& b) {
      const bool is_same_variable = a.scope == b.scope && a.name == b.name;
      return is_same_variable ? a.from < b.from : comes_before(a, b.name, b.scope);
    });
    return std::move(found_);
  }

 private:
  using Kind = Assignment::Kind;

  void read_statement(const Statement& statement) {
    const Tokens tokens = statement.tokens;
    const std::string_view first = code_.word(tokens.begin);
    if (statement.keyword == "def") return read_function();
    if (statement.keyword == "class") return add(code_.defined_name(id_), Kind::Other);
    if (first == "import" || first == "from") return read_import(tokens);
    if (first == "global" || first == "nonlocal") return read_outer_names(tokens);
    if (first == "del") return add_each_name({tokens.begin + 1, tokens.end}, tokens.end);
    if (statement.keyword == "with" || statement.keyword == "except") read_as_clauses(tokens);
    if (statement.keyword.empty()) read_targets(tokens);
    read_inner_variables(tokens);
  }

  void read_function() {
    add(code_.defined_name(id_), Kind::Function);
    const TokenId body = code_.statement(id_).tokens.end;
    for (const Parameter& parameter : code_.parameters(id_)) {
      found_.push_back({code_.word(parameter.name), id_, body, id_, Kind::Parameter});
    }
  }

  void read_import(Tokens tokens) {
    const TokenId keyword = code_.find(tokens, "import");
    if (keyword == tokens.end) return;
    const Tokens package{std::min(tokens.begin + 1, keyword), keyword};
    for (Tokens name : code_.split(code_.without_parentheses({keyword + 1, tokens.end}), ",")) {
      const TokenId as = code_.find(name, "as");
      const bool is_renamed = as != name.end;
      name.end = is_renamed ? as : name.begin + 1;  // `import a.b` assigns `a`
      add(is_renamed ? as + 1 : name.begin, Kind::Import, name);
      found_.back().package = package;
    }
  }

  void read_outer_names(Tokens tokens) {
    const StatementId scope = code_.statement(id_).scope;
    for (TokenId at = tokens.begin + 1; at < tokens.end; at += 2) {
      if (code_.is(tokens.begin, "global")) {
        globals_.emplace(scope, code_.word(at));
      } else {
        add(at, Kind::Other);
        found_.back().scope = code_.statement(scope).scope;
      }
    }
  }

  void read_as_clauses(Tokens tokens) {
    for (Tokens item :
         code_.split(code_.without_parentheses({tokens.begin + 1, tokens.end}), ",")) {
      const TokenId as = code_.find(item, "as");
      if (as != item.end) add_target({as + 1, item.end}, {item.begin, as});
    }
  }

  void read_targets(Tokens tokens) {
    const std::string_view second = code_.word(tokens.begin + 1);
    if (code_.is(tokens.begin + 1, TokenKind::Symbol) && second.ends_with('=') &&
        !is_one_of(second, {"=", "==", "!=", "<=", ">=", ":="})) {
      return add(tokens.begin, Kind::Update);
    }
    if (code_.find(tokens, "=") == tokens.end) return;
    const std::vector<Tokens> parts = code_.split(tokens, "=");
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
      add_target({parts[i].begin, code_.find(parts[i], ":")}, parts.back());
    }
  }

  void add_target(Tokens target, Tokens value) {
    if (target.size() == 1) return add(target.begin, Kind::Value, value);
    if (target.size() == 3 && code_.is_dotted_name(target) &&
        is_one_of(code_.word(target.begin), {"self", "cls"})) {
      add(target.end - 1, Kind::Value, value);
      found_.back().scope = code_.statement(code_.statement(id_).scope).scope;
      return;
    }
    add_each_name(target, code_.statement(id_).tokens.end);
  }

  /// The variables of loops, comprehensions, lambdas and `:=` count for the whole statement.
  void read_inner_variables(Tokens tokens) {
    for (TokenId at = tokens.begin; at < tokens.end; ++at) {
      if (code_.is(at, ":=")) add_each_name({at - 1, at}, tokens.begin);
      if (!code_.is(at, "for") && !code_.is(at, "lambda")) continue;
      const TokenId end = code_.find({at, tokens.end}, code_.is(at, "for") ? "in" : ":");
      add_each_name({at + 1, end}, tokens.begin);
      at = end;
    }
  }

  /// The plain names of a target such as `a, (b, *c), d[i], e.f`.
  void add_each_name(Tokens target, TokenId from) {
    for (TokenId at = target.begin; at < target.end; ++at) {
      if (!code_.is(at, TokenKind::Name)) continue;
      if (code_.is(at + 1, TokenKind::Open)) {
        at = code_.token(at + 1).partner;
      } else if (!code_.is(at + 1, ".") && !code_.is(at - 1, ".")) {
        add(at, Kind::Other);
        found_.back().from = from;
      }
    }
  }

  void add(TokenId name, Kind kind, Tokens value = {}) {
    const Statement& statement = code_.statement(id_);
    const bool is_global = globals_.contains({statement.scope, code_.word(name)});
    found_.push_back({code_.word(name), is_global ? 0 : statement.scope, statement.tokens.end, id_,
                      kind, value});
  }

  const Code& code_;
  StatementId id_ = 0;
  std::set<std::pair<StatementId, std::string_view>> globals_;
  std::vector<Assignment> found_;
};

}  // namespace

std::vector<Assignment> read_assignments(const Code& code) { return AssignmentReader(code).run(); }

}  // namespace schemacheck::sources::python

#include "sources/python/calls.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "sources/python/code.hpp"
#include "sources/python/names.hpp"

namespace schemacheck::sources::python {
namespace {

std::optional<OperatorCall> operator_at(std::string_view origin) {
  constexpr std::string_view prefix = "torch.ops.";
  if (!origin.starts_with(prefix)) return std::nullopt;
  std::vector<std::string> parts(1);
  for (const char c : origin.substr(prefix.size())) {
    if (c == '.') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  if (parts.size() != 2 && parts.size() != 3) return std::nullopt;
  parts.resize(3);
  return OperatorCall{parts[0], parts[1], parts[2]};
}

/// False only if `torch` is the module, and no name stands for `torch.ops` or a part of it.
bool may_rename_operators(const Code& code) {
  for (TokenId at = 1; at < code.token_count(); ++at) {
    if (code.is(at, "torch")) {
      const bool is_imported = code.is(at - 1, TokenKind::Name) &&
                               code.is(at - 2, TokenKind::End) &&
                               is_one_of(code.word(at - 1), {"import", "from"});
      if (!is_imported && !code.is(at + 1, ".")) return true;
    } else if (code.is(at, "ops")) {
      if (!code.is(at - 1, ".") || !code.is(at - 2, "torch") || code.is(at - 3, ".")) return true;
      while (code.is(at + 1, ".")) at += 2;
      if (!is_one_of(code.word(at + 1), {"(", ",", ")", "]"})) return true;
    }
  }
  return false;
}

class OperatorCallReader {
 public:
  explicit OperatorCallReader(std::string_view text) : code_(text) {
    probes_.resize(code_.statements().size());
    for (StatementId id = 1; id < probes_.size(); ++id) probes_[id] = is_probe(id);
  }

  std::vector<OperatorCall> run() && {
    for (id_ = 1; id_ < probes_.size(); ++id_) {
      if (!probes_[id_]) read_statement(code_.statement(id_).tokens);
    }
    return std::move(calls_);
  }

 private:
  /// Whether a failure of the statement may be meant, or be handled.
  [[nodiscard]] bool is_probe(StatementId id) const {
    const Statement& statement = code_.statement(id);
    const Statement& scope = code_.statement(statement.scope);
    if (probes_[statement.parent] || statement.expects_error) return true;
    if (statement.keyword == "try") {
      return statement.body_end < probes_.size() &&
             code_.statement(statement.body_end).keyword == "except";
    }
    if (statement.keyword == "except") return true;
    const bool is_deferred = is_one_of(statement.keyword, {"def", "class"}) ||
                             code_.find(statement.tokens, "lambda") != statement.tokens.end;
    return is_deferred && scope.keyword == "def" && scope.tests_errors;
  }

  void read_statement(Tokens tokens) {
    is_conditional_ = false;
    for (TokenId at = tokens.begin; at < tokens.end && !stored_.empty(); ++at) {
      is_conditional_ |= code_.is(at, "if") || code_.is(at, "and") || code_.is(at, "or");
    }
    for (TokenId at = tokens.begin; at < tokens.end; ++at) {
      if (code_.opens_call(at)) {
        read_call(at);
      } else if (!stored_.empty() && code_.is(at, TokenKind::Name) && !code_.is(at - 1, ".")) {
        read_stored_result(at);
      }
    }
  }

  /// Most files need no assignment followed, and reading them all costs a quarter of the time.
  const Names& names() { return names_ ? *names_ : names_.emplace(code_); }

  std::string origin_of(Tokens callee) {
    if (has_renames_) return names().certain_origin(callee);
    std::string spelling;
    for (TokenId at = callee.begin; at < callee.end; ++at) spelling += code_.word(at);
    return spelling;
  }

  void read_call(TokenId open) {
    const Tokens callee = code_.dotted_name_ending(open - 1);
    const bool may_be_operator = code_.is(callee.begin + 2, "ops") ||
                                 (has_renames_ && roots_.contains(code_.word(callee.begin)));
    if (!may_be_operator) return;
    std::optional<OperatorCall> found = operator_at(origin_of(callee));
    if (!found) return;
    found->callee = code_.span(callee);
    const Arguments arguments = code_.arguments(open);
    found->call.arguments.reserve(arguments.all.size());
    found->argument_spans.reserve(arguments.all.size());
    found->has_star = arguments.first_star.has_value();
    for (const WrittenArgument& argument : arguments.all) {
      found->call.arguments.push_back({std::string(argument.keyword)});
      const TokenId first = argument.whole.begin;
      found->argument_spans.push_back(
          code_.span(argument.keyword.empty() ? argument.whole : Tokens{first, first + 1}));
    }
    const Tokens whole{callee.begin, code_.after(open)};
    read_uses(whole, found->uses);
    if (is_assigned(whole)) {
      stored_[id_] = calls_.size();
      for (TokenId at = code_.statement(id_).tokens.begin; at < whole.begin; ++at) {
        if (code_.is(at + 1, "=") || code_.is(at + 1, ":")) stored_names_.insert(code_.word(at));
      }
    }
    calls_.push_back(*std::move(found));
  }

  /// Follows `result = call` to a use of `result` in the same block, where no test can guard it.
  void read_stored_result(TokenId name) {
    if (is_conditional_ || (!code_.opens(name + 1, "[") && !is_assigned({name, name + 1}))) return;
    if (!stored_names_.contains(code_.word(name))) return;
    const Assignment* source = names().certain(name);
    if (source == nullptr || source->kind != Assignment::Kind::Value) return;
    const auto call = stored_.find(source->statement);
    if (call == stored_.end()) return;
    for (StatementId id = source->statement; id < id_; ++id) {
      if (!code_.statement(id).keyword.empty() || id > source->statement + max_distance) return;
    }
    if (code_.statement(source->statement).parent == code_.statement(id_).parent) {
      read_uses({name, name + 1}, calls_[call->second].uses);
    }
  }

  /// Whether the expression is all of the right side of an assignment.
  [[nodiscard]] bool is_assigned(Tokens expression) const {
    const Statement& statement = code_.statement(id_);
    while (code_.opens(expression.begin - 1, "(") &&
           code_.token(expression.begin - 1).partner == expression.end) {
      expression = {expression.begin - 1, expression.end + 1};
    }
    return expression.end == statement.tokens.end && code_.is(expression.begin - 1, "=");
  }

  void read_uses(Tokens result, std::vector<ResultUse>& uses) const {
    if (code_.opens(result.end, "[")) return read_index(result.end, uses);
    if (!is_assigned(result)) return;
    const Tokens statement = code_.statement(id_).tokens;
    const Tokens target{statement.begin, code_.find(statement, "=")};
    const bool is_list = code_.is_bracketed(target) && code_.is(target.begin, "[");
    const Tokens items = is_list ? code_.inside(target.begin) : code_.without_parentheses(target);
    if (items.empty() || (!is_list && code_.find(items, ",") == items.end)) return;
    const std::vector<Tokens> names = code_.split(items, ",");
    const auto stars = std::count_if(names.begin(), names.end(),
                                     [&](Tokens name) { return code_.is(name.begin, "*"); });
    uses.push_back({stars > 0 ? ResultUse::Kind::UnpackedStarred : ResultUse::Kind::Unpacked,
                    std::ssize(names) - stars, code_.span(target)});
  }

  void read_index(TokenId open, std::vector<ResultUse>& uses) const {
    const Tokens index = code_.inside(open);
    const bool is_negative = code_.is(index.begin, "-");
    if (index.size() != (is_negative ? 2U : 1U)) return;
    const std::string_view digits = code_.word(index.end - 1);
    std::int32_t number = 0;
    const std::from_chars_result parsed = std::from_chars(digits.begin(), digits.end(), number);
    if (parsed.ptr != digits.end() || parsed.ec != std::errc()) return;
    uses.push_back({ResultUse::Kind::Indexed, is_negative ? -number : number, code_.span(index)});
  }

  static constexpr StatementId max_distance = 64;

  const Code code_;
  std::optional<Names> names_;
  const bool has_renames_ = may_rename_operators(code_);
  const Words roots_ = has_renames_ ? names().with_aliases({"ops"}) : Words();
  Words stored_names_;
  std::vector<bool> probes_;  // by statement
  StatementId id_ = 0;
  bool is_conditional_ = false;                // the statement holds a test
  std::map<StatementId, std::size_t> stored_;  // the call that an assignment stores
  std::vector<OperatorCall> calls_;
};

}  // namespace

std::vector<OperatorCall> read_calls(std::string_view text) {
  return OperatorCallReader(text).run();
}

}  // namespace schemacheck::sources::python

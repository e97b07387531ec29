#include "sources/python/module.hpp"

#include <algorithm>

#include "sources/python/shapes.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr int max_library_aliases = 3;
constexpr std::size_t max_namespace_bytes = 256;

bool is_guard(const Code& code, StatementId id) {
  const Statement& header = code.statement(id);
  if (header.keyword == "try" || header.keyword == "except") return true;
  if (!is_one_of(header.keyword, {"if", "elif", "else", "with"})) return false;
  const Statement& last = code.statement(header.body_end - 1);
  if (last.parent == id &&
      is_one_of(code.word(last.tokens.begin), {"return", "raise", "continue"})) {
    return true;
  }
  for (TokenId at = header.tokens.begin; at < header.tokens.end; ++at) {
    if (is_one_of(code.word(at), {"hasattr", "getattr", "ops", "suppress"})) return true;
  }
  return false;
}

}  // namespace

Module::Module(std::string_view text)
    : code(text),
      names(code),
      strings(code, names),
      mentions_torch(contains(text, "torch")),
      guards_(code.statements().size()) {
  for (StatementId id = 1; id < guards_.size(); ++id) {
    const Statement& statement = code.statement(id);
    guards_[id] = guards_[statement.parent] || guards_[statement.first_arm] || is_guard(code, id);
    if (code.is(statement.tokens.end - 3, "_destroy") || code.is(statement.tokens.begin, "del")) {
      destructions_.push_back(statement.tokens.begin);
    }
  }
}

CallSite Module::call_at(TokenId open) const {
  return {code.dotted_name_ending(open - 1), open, code.arguments(open)};
}

Span Module::span(const CallSite& call) const {
  return code.span({call.callee.begin, code.after(call.open)});
}

Tokens Module::receiver(const CallSite& call) const {
  const TokenId dot = call.open - 2;
  if (!code.is(dot, ".")) return {};
  if (!code.is(dot - 1, TokenKind::Close)) return code.dotted_name_ending(dot - 1);
  const TokenId open = code.token(dot - 1).partner;
  const Tokens name = code.dotted_name_ending(open - 1);
  return {name.empty() ? open : name.begin, dot};
}

std::string Module::torch_function(Tokens callee) const {
  for (const std::string& origin : names.origins(callee)) {
    const std::string_view package = std::string_view(origin).substr(0, origin.rfind('.'));
    const bool is_torch = is_one_of(
        package,
        {"torch.library", "torch._library", "torch._library.custom_ops", "torch._library.triton"});
    // Nothing assigns the name, so it comes from `import *`.
    const bool is_starred = is_one_of(origin, {"Library", "_scoped_library", "custom_op"});
    if (is_torch || is_starred) return std::string(last_name(origin));
  }
  return {};
}

const Library& Module::library_made_by(TokenId open) {
  const auto [entry, is_new] = libraries_.try_emplace(open);
  Library& made = entry->second;
  if (!is_new) return made;
  made.space.span = code.token(open).span;
  const CallSite call = call_at(open);
  const std::string_view maker = code.word(open - 1);
  const bool is_torch = is_one_of(torch_function(call.callee), {"Library", "_scoped_library"});
  if (!is_torch && !sounds_like_library(maker)) return made;
  made.evidence = is_torch ? Library::Evidence::Certain : Library::Evidence::Spelling;
  // A class that wraps `Library` takes the namespace first, as `Library` does.
  if (!is_torch && !(contains(maker, "Library") && support::is_upper(maker.front()))) return made;
  const Tokens argument = call.arguments.at(0, is_torch ? "ns" : "namespace");
  const StringValue name = strings.evaluate(argument);
  if (name.is_static && !name.text().empty() && name.text().size() <= max_namespace_bytes) {
    made.space = {LibraryNamespace::Kind::Literal, name.text(), code.span(argument)};
  }
  return made;
}

Library Module::library(Tokens expression, int depth) {
  if (expression.empty() || depth > max_library_aliases) return {};
  const TokenId last = expression.end - 1;
  const TokenId open = code.token(last).partner;
  if (code.opens_call(open) && code.dotted_name_ending(open - 1).begin == expression.begin) {
    return library_made_by(open);
  }
  const bool is_item = code.opens(open, "[");
  if (!is_item && !code.is_dotted_name(expression))
    return {.space = {.span = code.span(expression)}};

  std::optional<Library> agreed;
  const std::span<const Assignment> candidates = names.possible(expression);
  for (const Assignment& assignment : last_few(candidates)) {
    if (assignment.value.size() == 1 && code.is(assignment.value.begin, "None")) continue;
    const Library one = assignment.kind == Assignment::Kind::Value
                            ? library(assignment.value, depth + 1)
                            : Library{};
    if (!agreed) agreed = one;
    agreed->evidence = std::max(agreed->evidence, one.evidence);
    if (one.space.name != agreed->space.name) agreed->space = {};
  }
  Library found = agreed.value_or(Library{});
  if (last_few(candidates).size() < candidates.size()) found.space = {};
  // Libraries of unknown namespace are told apart by where they are introduced.
  if (found.space.name.empty() && (found.space.span.empty() || candidates.size() != 1)) {
    found.space.span =
        candidates.size() == 1 ? code.span_of(candidates.front().name) : code.span(expression);
  }
  if (found.evidence == Library::Evidence::None &&
      sounds_like_library(code.word(is_item ? open - 1 : last).substr(0, max_namespace_bytes))) {
    found.evidence = Library::Evidence::Spelling;
  }
  return found;
}

std::vector<Branch> Module::branches(TokenId at) const {
  const StatementId own = code.statement_of(at);
  std::vector<Branch> open;
  for (StatementId id = code.statement(own).parent; id != 0; id = code.statement(id).parent) {
    open.push_back({code.statement(id).first_arm, id});
    if (guards_[id] && !guards_[code.statement(id).parent]) break;
  }
  // Guarded code stands apart. The rest runs together, between two calls of `_destroy`.
  if (!guards_[own]) {
    const auto passed = std::lower_bound(destructions_.begin(), destructions_.end(), at);
    open.push_back({0, static_cast<std::uint32_t>(passed - destructions_.begin())});
  }
  std::reverse(open.begin(), open.end());
  return recorded_branches(open);
}

bool Module::is_guarded(TokenId at) const { return guards_[code.statement_of(at)]; }

}  // namespace schemacheck::sources::python

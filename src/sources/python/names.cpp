#include "sources/python/names.hpp"

#include <algorithm>

namespace schemacheck::sources::python {
namespace {

constexpr int max_alias_depth = 3;
constexpr std::uint32_t max_spelling_bytes = 256;

}  // namespace

std::span<const Assignment> Names::in_scope(std::string_view name, StatementId scope) const {
  if (name.size() > max_spelling_bytes) return {};
  const auto begin =
      std::partition_point(assignments_.begin(), assignments_.end(),
                           [&](const Assignment& a) { return comes_before(a, name, scope); });
  return {begin, std::partition_point(begin, assignments_.end(), [&](const Assignment& a) {
            return a.scope == scope && a.name == name;
          })};
}

/// The latest earlier assignment alone, if every path to `at` ends with that one.
std::span<const Assignment> Names::narrowed(std::span<const Assignment> all, TokenId at) const {
  const auto later = std::partition_point(all.begin(), all.end(),
                                          [&](const Assignment& a) { return a.from <= at; });
  if (later == all.begin()) return all;
  const Assignment& latest = *(later - 1);
  const StatementId use = code_.statement_of(at);
  const Statement& assigning = code_.statement(latest.statement);
  if (!code_.holds(assigning.parent, use)) return all;
  for (StatementId block = use; block > latest.statement; block = code_.statement(block).parent) {
    const bool is_loop = is_one_of(code_.statement(block).keyword, {"for", "while"});
    if (is_loop && later != all.end() && code_.holds(block, later->statement)) return all;
  }
  return {later - 1, later};
}

std::span<const Assignment> Names::possible(std::string_view name, TokenId at) const {
  // A function's body runs later, when any assignment around it may be in force.
  bool runs_in_place = true;
  for (StatementId scope = code_.statement(code_.statement_of(at)).scope;;
       scope = code_.statement(scope).scope) {
    const std::string_view keyword = code_.statement(scope).keyword;
    if (runs_in_place || keyword != "class") {
      const std::span<const Assignment> all = in_scope(name, scope);
      if (!all.empty()) return runs_in_place ? narrowed(all, at) : all;
    }
    if (scope == 0) return {};
    if (keyword == "def") runs_in_place = false;
  }
}

std::span<const Assignment> Names::possible(Tokens dotted_name) const {
  const std::string_view first = code_.word(dotted_name.begin);
  if (dotted_name.size() == 1) return possible(first, dotted_name.begin);
  if (dotted_name.size() != 3 || !is_one_of(first, {"self", "cls"})) return {};
  const StatementId method = code_.statement(code_.statement_of(dotted_name.begin)).scope;
  return in_scope(code_.word(dotted_name.end - 1), code_.statement(method).scope);
}

const Assignment* Names::certain(std::string_view name, TokenId at) const {
  const std::span<const Assignment> candidates = possible(name, at);
  if (candidates.size() != 1) return nullptr;
  const Assignment& only = candidates.front();
  const bool is_still_to_come =
      only.from > at && only.scope == code_.statement(code_.statement_of(at)).scope;
  return is_still_to_come ? nullptr : &only;
}

std::string Names::spelling(Tokens tokens) const {
  if (code_.span(tokens).size() > max_spelling_bytes) return "?";
  std::string text;
  for (TokenId at = tokens.begin; at < tokens.end; ++at) text += code_.word(at);
  return text;
}

void Names::add_origins(Tokens dotted_name, const std::string& suffix, int depth,
                        std::vector<std::string>& origins) const {
  const Tokens first{dotted_name.begin, dotted_name.begin + 1};
  const std::string rest = spelling({first.end, dotted_name.end}) + suffix;
  const auto add = [&](std::string start) { origins.push_back(start.append(rest)); };
  // It is an attribute of what a call or a subscript gives.
  if (code_.is(first.begin - 1, ".")) return add("?." + spelling(first));
  const std::span<const Assignment> candidates = possible(first);
  if (candidates.empty()) add(spelling(first));
  for (const Assignment& assignment : last_few(candidates)) {
    if (assignment.kind == Assignment::Kind::Import) {
      std::string package = spelling(assignment.package);
      if (!package.empty() && !package.ends_with('.')) package += '.';
      add(package.append(spelling(assignment.value)));
    } else if (depth < max_alias_depth && code_.is_dotted_name(assignment.value)) {
      add_origins(assignment.value, rest, depth + 1, origins);
    } else {
      add("?." + spelling(first));
    }
  }
}

std::vector<std::string> Names::origins(Tokens dotted_name) const {
  std::vector<std::string> origins;
  if (code_.is_dotted_name(dotted_name)) add_origins(dotted_name, "", 0, origins);
  return origins;
}

std::string Names::certain_origin(Tokens dotted_name) const {
  const std::vector<std::string> all = origins(dotted_name);
  const bool agree = !all.empty() && std::equal(all.begin() + 1, all.end(), all.begin());
  return agree ? all.front() : std::string();
}

Words Names::with_aliases(Words words) const {
  const auto has_word = [&](Tokens tokens) {
    for (TokenId at = tokens.begin; at < tokens.end && tokens.size() < max_spelling_bytes; ++at) {
      if (words.contains(code_.word(at))) return true;
    }
    return false;
  };
  std::size_t known = 0;
  for (int depth = 0; depth <= max_alias_depth && known < words.size(); ++depth) {
    known = words.size();
    for (const Assignment& one : assignments_) {
      if (code_.is_dotted_name(one.value) && (has_word(one.value) || has_word(one.package))) {
        words.insert(one.name);
      }
    }
  }
  return words;
}

}  // namespace schemacheck::sources::python

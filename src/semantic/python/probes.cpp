#include "semantic/python/probes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

/// Whether the name at the end of `path` is asked for in a way that allows for its absence.
bool is_tried(Path path) {
  for (std::size_t index = path.size() - 1; index > 0 && !path[index].is(Kind::Def); --index) {
    const Syntax outer = path[index - 1];
    if ((is_presence_test(outer) && path[index] == outer.argument(0)) ||
        (outer.is(Kind::Try) && path[index] == outer.body()))
      return true;
  }
  return false;
}

Syntax enclosing_name(Path path) {
  const auto function =
      std::find_if(path.rbegin(), path.rend(), [](Syntax node) { return node.is(Kind::Def); });
  return function == path.rend() ? Syntax() : function->name();
}

}  // namespace

bool is_presence_test(Syntax call) {
  return call.is(Kind::Call) && (call.callee().is_name("hasattr") || call.callee().is_name("dir") ||
                                 (call.callee().is_name("getattr") && call.argument(2)));
}

Probes::Probes(const Module& module, std::span<const Syntax> operators, const Words& flags) {
  const syntax::python::Tree& tree = module.tree();
  for (const Syntax name : operators) {
    if (const std::vector<Syntax> path = tree.path_to(name.span().begin); is_tried(path))
      add(path, false);
  }
  for (const Syntax node : tree.nodes()) {
    if (flags.contains(node)) add(tree.path_to(node.span().begin), true);
  }
  if (worklist_.empty()) return;
  // The names are chained by their hashes. The root is no name, so it ends each chain.
  const std::size_t mask = std::bit_floor(tree.nodes().size()) - 1;
  const std::uint32_t end = tree.root().id();
  std::vector<std::uint32_t> first(mask + 1, end);
  std::vector<std::uint32_t> next(tree.nodes().size());
  for (const Syntax node : tree.nodes()) {
    if (node.is(Kind::Name)) next[node.id()] = std::exchange(first[node.hash() & mask], node.id());
  }
  while (!worklist_.empty()) {
    const Word flag = worklist_.back();
    worklist_.pop_back();
    for (std::uint32_t id = first[flag & mask]; id != end; id = next[id]) {
      const Syntax name = tree.node(id);
      if (word_of(name.text()) == flag) add(tree.path_to(name.span().begin), true);
    }
  }
}

bool Probes::any_in(Syntax node) const {
  const auto first = offsets_.lower_bound(node.span().begin);
  return first != offsets_.end() && *first < node.span().end;
}

/// Also notes the variables and functions that keep the answer. `is_test` says whether the name at
/// the end of the path is such an answer already.
void Probes::add(Path path, bool is_test) {
  offsets_.insert(path.back().span().begin);
  for (std::size_t index = path.size() - 1; index > 0 && !path[index].is(Kind::Def); --index) {
    const Syntax outer = path[index - 1];
    const Syntax inner = path[index];
    if (is_presence_test(outer)) {
      is_test = true;
    } else if (outer.is(Kind::Call) && inner != outer.callee()) {
      is_test = is_test &&
                is_one_of(last_name(outer.callee()), {"all", "any", "bool", "parse", "Version"});
    }
    if (is_test && is_any(outer, {Kind::Assign, Kind::Annotated, Kind::Walrus}) &&
        inner == outer.back())
      add_flag(outer.target());
    if (is_test && outer.is(Kind::Return)) add_flag(enclosing_name(path));
    if (outer.is(Kind::Arm) && inner == outer.condition()) add_flags(path[index - 2], path);
    if (outer.is(Kind::Try) && inner == outer.body()) add_flags(outer, path);
  }
}

/// Those that the arms of a statement set to `True` or `False`, or a function that they leave so.
void Probes::add_flags(Syntax statement, Path path) {
  if (!flag_setters_.insert(statement.id()).second) return;
  for_each_statement(statement, [&](Syntax inner) {
    if (!is_any(inner.back(), {Kind::True, Kind::False})) return;
    if (inner.is(Kind::Return)) add_flag(enclosing_name(path));
    if (is_any(inner, {Kind::Assign, Kind::Annotated})) add_flag(inner.target());
  });
}

void Probes::add_flag(Syntax name) {
  const Word word = word_of(last_name(name));
  if (!last_name(name).empty() && flags_.insert(word)) worklist_.push_back(word);
}

}  // namespace schemacheck::semantic::python

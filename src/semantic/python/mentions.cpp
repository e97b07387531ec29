#include "semantic/python/mentions.hpp"

#include <algorithm>
#include <utility>

#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

/// Whether the name at the end of `path` is asked for in a way that allows for its absence.
bool is_tried(Path path) {
  for (std::size_t index = path.size() - 1; index > 0 && !path[index].is(Kind::Def); --index) {
    const Syntax outer = path[index - 1];
    if ((is_presence_test(outer) && path[index] == outer[1]) ||
        (outer.is(Kind::Try) && path[index] == outer[0]))
      return true;
  }
  return false;
}

Syntax enclosing_name(Path path) {
  const auto function =
      std::find_if(path.rbegin(), path.rend(), [](Syntax node) { return node.is(Kind::Def); });
  return function == path.rend() ? Syntax() : (*function)[0];
}

}  // namespace

bool is_presence_test(Syntax call) {
  return call.is(Kind::Call) && (call[0].is_name("hasattr") || call[0].is_name("dir") ||
                                 (call[0].is_name("getattr") && call.size() > 3));
}

Mentions::Mentions(const Module& module, std::span<const Renaming> renamings,
                   const Candidates& candidates)
    : module_(module) {
  const syntax::python::Tree& tree = module.tree();
  Words own;
  follow_renamings(renamings, candidates.operators, own);
  std::vector<Syntax> probes;
  for (const Syntax node : tree.nodes()) {
    if (!node.is(Kind::Name)) continue;
    const Word word = word_of(node.text());
    if (candidates.operators.contains(word) || own.contains(word)) names_.push_back(node);
    if (candidates.probes.contains(word)) probes.push_back(node);
  }
  std::ranges::sort(names_, {}, [](Syntax name) { return name.span().begin; });
  for (const Syntax name : names_) {
    if (const std::vector<Syntax> path = tree.path_to(name.span().begin); is_tried(path))
      add_probe(path, false);
  }
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds; ++round) {
    for (const Syntax name : std::exchange(probes, {}))
      add_probe(tree.path_to(name.span().begin), true);
    const Words sought = std::exchange(unsearched_, {});
    if (sought.empty()) break;
    for (const Syntax node : tree.nodes()) {
      if (node.is(Kind::Name) && sought.contains(word_of(node.text()))) probes.push_back(node);
    }
  }
}

bool Mentions::has_probe(Syntax node) const {
  const auto first = probes_.lower_bound(node.span().begin);
  return first != probes_.end() && *first < node.span().end;
}

/// Also notes the variables and functions that keep the answer. `is_test` says whether the name at
/// the end of the path is such an answer already.
void Mentions::add_probe(Path path, bool is_test) {
  probes_.insert(path.back().span().begin);
  for (std::size_t index = path.size() - 1; index > 0 && !path[index].is(Kind::Def); --index) {
    const Syntax outer = path[index - 1];
    const Syntax inner = path[index];
    if (is_presence_test(outer)) {
      is_test = true;
    } else if (outer.is(Kind::Call) && inner != outer[0]) {
      is_test = is_test && is_listed(last_name(outer[0]), " all any bool parse Version ");
    }
    if (is_test && is_any(outer, {Kind::Assign, Kind::Annotated, Kind::Walrus}) &&
        inner == outer.back())
      add_probe_name(outer[0]);
    if (is_test && outer.is(Kind::Return)) add_probe_name(enclosing_name(path));
    if (outer.is(Kind::Arm) && inner == outer[0]) add_flags(path[index - 2], path);
    if (outer.is(Kind::Try) && inner == outer[0]) add_flags(outer, path);
  }
}

/// Those that the arms of a statement set to `True` or `False`, or a function that they leave so.
void Mentions::add_flags(Syntax statement, Path path) {
  if (!flag_setters_.insert(statement.id()).second) return;
  for_each_statement(statement, [&](Syntax inner) {
    if (!is_any(inner.back(), {Kind::True, Kind::False})) return;
    if (inner.is(Kind::Return)) add_probe_name(enclosing_name(path));
    if (is_any(inner, {Kind::Assign, Kind::Annotated})) add_probe_name(inner[0]);
  });
}

void Mentions::add_probe_name(Syntax name) {
  const Word word = word_of(last_name(name));
  if (last_name(name).empty() || !probe_names_.insert(word)) return;
  unsearched_.insert(word);
  if (!module_.globals().find(name.text()).empty()) global_probes_.push_back(word);
}

}  // namespace schemacheck::semantic::python

#include "analysis/metadata/outcomes.hpp"

#include <algorithm>

#include "analysis/calls.hpp"
#include "analysis/formulas.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr std::size_t max_sizes = 64;

/// Finds a node once, unless that is past the limit on depth.
template <typename Key, typename Convert>
NodeId remembered(std::unordered_map<Key, NodeId>& known, Key key, std::uint32_t& depth,
                  const Convert& convert) {
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (depth == Graph::max_depth) return 0;
  ++depth;
  const NodeId id = convert();
  --depth;
  return known[key] = id;
}

/// A test that no argument decides may go either way, and the check then passes.
bool can_fail(const Graph& graph, NodeId check, int depth = 0) {
  const Node& node = graph[check];
  if (node.op != Op::If) return node.op == Op::Bool ? node.number == 0 : node.arguments != 0;
  const Node& test = graph[node.operands[0]];
  const bool is_unknown =
      test.op == Op::Operation &&
      std::ranges::any_of(test.operands, [&](NodeId id) { return graph[id].op == Op::Unknown; });
  const auto arm = [&](std::size_t at) {
    return depth == 8 || can_fail(graph, node.operands[at], depth + 1);
  };
  return is_unknown && test.arguments == 0 ? arm(1) && arm(2) : arm(1) || arm(2);
}

/// A variable keeps its old value wherever an assignment is not reached, even on paths that end
/// before the `return`. Where those depend on unknowns, the old value would seem possible.
Value on_paths(Values& values, Value value, Condition paths) {
  if (!value->has_choice || paths == Condition::Always) return value;
  EntryList entries(value->entries.begin(), value->entries.end());
  for (Entry& entry : entries) {
    if (value->is(Kind::Choice))
      entry.key = static_cast<Key>(values.conditions.both(entry.guard(), paths));
    if (value->is(Kind::Aggregate)) entry.value = on_paths(values, entry.value, paths);
  }
  return values.with_entries(value, entries);
}

}  // namespace

Outcomes::Outcomes(const Environment& environment, const Schema& schema)
    : schema_(schema), engine_(environment, *this, 0), arguments_(arguments_of(engine_, schema)) {}

/// C++ calls that get only numbers are many, and run later if a size depends on them.
bool Outcomes::matters(const Reach& reach) const {
  return reach.tensors != 0 || reach.cells || engine_.is_python();
}

void Outcomes::observe(Value value) {
  if (value->is(Kind::Applied)) return running_.dispatches.push_back(value);
  handed_over_.insert(value->cell());
}

/// Only a dimension that an ordinary tensor may lack says anything.
void Outcomes::note_size(Value size) {
  const Value dimension = size->entries.back().value;
  const bool is_always_there =
      dimension->is(Kind::Integer) && (dimension->number == 0 || dimension->number == -1);
  if (is_always_there || running_.sizes.size() == max_sizes) return;
  const Condition path = engine_.both(engine_.store.path, engine_.store.context());
  running_.sizes.push_back(engine_.values.select(path, size, engine_.values.none()));
}

Outcome Outcomes::follow(std::span<const Kernel> functions, bool are_fakes) {
  running_ = {};
  is_tracing_ = are_fakes;
  std::vector<NodeId> each;
  for (const Kernel& function : functions) {
    engine_.limit = engine_.steps + max_steps;
    engine_.values.dropped = {};
    std::vector<Exit> exits;
    run_kernel(engine_, schema_, function, arguments_, [&](const Exit& exit) {
      const std::vector<Condition>& facts = engine_.running->facts;
      if (exits.empty()) running_.facts.insert(running_.facts.end(), facts.begin(), facts.end());
      const Value value = frozen(engine_, exit.value);
      exits.push_back({exit.condition, on_paths(engine_.values, value, exit.condition), exit.node});
    });
    if (const auto where = std::exchange(defaults_changed_, std::nullopt)) {
      each.push_back(graph.add({.name = "with", .where = *where}));
      continue;
    }
    // A lambda that has not run might have assigned any variable.
    if (engine_.values.dropped.closures || (exits.empty() && engine_.values.dropped.cells)) {
      each.push_back(graph.add({.op = Op::Limit, .where = function.function->where}));
      continue;
    }
    Node choice{.op = Op::Choice, .where = function.function->where};
    for (const Exit& exit : exits) {
      const support::Location where = exit.node != nullptr ? exit.where() : choice.where;
      const bool is_on_stack = function.convention == Kernel::Convention::Stack;
      choice.operands.push_back(node_of(exits.size() > 1 ? exit.condition : Condition::Always));
      choice.operands.push_back(graph.add(
          {.op = Op::Return, .where = where, .operands = {is_on_stack ? 0 : node_of(exit.value)}}));
    }
    // One that only raises stands in a build that lacks the operator.
    if (!exits.empty()) each.push_back(exits.size() > 1 ? graph.add(choice) : choice.operands[1]);
    if (exits.empty()) running_.facts.clear();
  }
  Node any{.op = Op::Choice, .number = 1, .where = functions[0].function->where};
  for (const NodeId one : each)
    any.operands.insert(any.operands.end(), {node_of(Condition::Always), one});
  running_.value = each.empty() ? 0 : each.size() == 1 ? each[0] : graph.add(any);
  return std::move(running_);
}

std::vector<NodeId> Outcomes::checks(const Outcome& outcome) {
  const Conditions& conditions = engine_.values.conditions;
  std::vector<NodeId> all;
  for (const Condition fact : outcome.facts) {
    const std::size_t first = all.size();
    // The latest test of a conjunction is at its root, and should come last.
    for (Condition rest = fact; rest != Condition::Always;) {
      const Conditions::Decision decision = conditions.decision(rest);
      const bool must_hold = decision.otherwise == Condition::Never;
      const Value test = decision.atom != 0 ? engine_.values.test_of(decision.atom) : nullptr;
      const bool is_part = test != nullptr && (must_hold || decision.then == Condition::Never);
      const NodeId check = node_of(!is_part ? rest : must_hold ? test->atom : !test->atom);
      if (graph[check].arguments != 0 && can_fail(graph, check) &&
          std::ranges::count(all, check) == 0)
        all.insert(all.begin() + std::ptrdiff_t(first), check);
      rest = !is_part ? Condition::Always : must_hold ? decision.then : decision.otherwise;
    }
  }
  return all;
}

NodeId Outcomes::node_of(Condition condition) {
  return remembered(conditions_, condition, depth_, [&] {
    const Conditions::Decision decision = engine_.values.conditions.decision(condition);
    if (decision.atom == 0)
      return graph.add({.op = Op::Bool, .number = condition == Condition::Always ? 1 : 0});
    const Value test = engine_.values.test_of(decision.atom);
    if (test != nullptr && condition == test->atom) {
      const NodeId tested = node_of(test);
      const Node& node = graph[tested];
      const bool is_flag = node.op == Op::Operation && test->type == Name::Bool;
      return is_flag ? tested
                     : graph.add({.op = Op::Operation,
                                  .number = ir::detail(ir::Operator::Truth),
                                  .operands = {tested}});
    }
    const Condition atom =
        test != nullptr ? test->atom : engine_.values.conditions.definition(decision.atom);
    return graph.add(
        {.op = Op::If,
         .operands = {node_of(atom), node_of(decision.then), node_of(decision.otherwise)}});
  });
}

NodeId Outcomes::node_of(Value value) {
  return remembered(values_, value, depth_, [&] { return convert(value); });
}

NodeId Outcomes::with_operands(Node node, Entries operands) {
  for (const auto [key, operand] : operands) {
    if (node.op == Op::Choice) node.operands.push_back(node_of(static_cast<Condition>(key)));
    node.operands.push_back(node_of(operand));
    if (node.op != Op::List || is_position(key)) continue;
    const std::string_view keyword = engine_.values.text(static_cast<Name>(key & ~name_keys));
    node.operands.back() =
        graph.add({.op = Op::Keyword, .name = keyword, .operands = {node.operands.back()}});
  }
  return graph.add(std::move(node));
}

NodeId Outcomes::convert(Value value) {
  Node node{.number = value->number};
  if (value->node != nullptr) node.name = value->node->name, node.where = value->node->where;
  const auto as = [&](Op op) { return node.op = op, with_operands(node, value->entries); };
  switch (value->kind) {
    case Kind::Argument: return as(Op::Argument);
    case Kind::None: return as(Op::None);
    case Kind::Integer: return as(value->type == Name::Bool ? Op::Bool : Op::Integer);
    case Kind::Real: return as(Op::Real);
    case Kind::String:
      node.number = std::int64_t(graph.word(engine_.values.text(static_cast<Name>(value->number))));
      return as(value->type == Name::Ellipsis ? Op::Ellipsis : Op::Word);
    case Kind::Operation: return node.number = value->detail, as(Op::Operation);
    case Kind::Choice: return node.number = value->is_open ? 1 : 0, as(Op::Choice);
    case Kind::Global: return convert_global(value);
    case Kind::Deferred: return run_apart(value);
    case Kind::Applied:
      node.model = value->model;
      if (value->model->metadata) return as(Op::Call);
      break;
    case Kind::Memory:
      if (!value->is(Form::Tensor)) break;
      if (value->access.is_argument || !handed_over_.contains(value->cell()))
        return node_of((*value)[0]);
      return as(Op::HandedOver);
    case Kind::Aggregate:
      if (value->is(Shape::Box)) return node_of((*value)[0]);
      if (!value->is_open && !value->is(Shape::Object))
        return as(value->is(Shape::Dict) ? Op::Dict : Op::List);
      break;
    default: break;
  }
  node.number = value->type == Name::Int || value->type == Name::Float ? 1 : 0;
  return graph.add(std::move(node));
}

NodeId Outcomes::convert_global(Value global) {
  const models::Models& models = engine_.environment.models;
  Node node{.name = global->node->name, .where = global->node->where};
  const auto is_word = [&](const std::string& name) {
    const models::Overloads formulas = models.formulas(models.attribute(name));
    if (formulas.empty() || formulas[0]->metadata->function != models::Function::Word) return false;
    node.op = Op::Word;
    node.number = std::int64_t(graph.word(formulas[0]->metadata->word));
    return true;
  };
  // A name in PyTorch's namespaces needs no lookup.
  const std::string spelling = global->frame->body->spelling(global->number);
  if (spelling.find("::") != std::string::npos && is_word(spelling)) return graph.add(node);
  const ir::Target& target = resolve(engine_, global);
  if (target.value != nullptr) return run_apart(global);
  std::ranges::any_of(target.externals, is_word);
  return graph.add(node);
}

NodeId Outcomes::run_apart(Value value) {
  Activation apart{value->frame};
  engine_.running = &apart;
  engine_.limit = engine_.steps + (engine_.steps < 4 * max_steps ? max_steps / 16 : 0);
  engine_.store.begin_call(false);
  const Value result =
      value->is(Kind::Global) ? value_of_global(engine_, value) : force(engine_, value);
  const Value known = frozen(engine_, result != nullptr ? result : engine_.values.unknown());
  engine_.store.end_call();
  engine_.running = nullptr;
  if (!known->is_opaque() && !same(known, value)) return node_of(known);
  const ir::Node& named = value->is(Kind::Global) ? *value->node : value->node->operand();
  return graph.add({.name = named.name, .where = value->node->where});
}

}  // namespace schemacheck::analysis::metadata

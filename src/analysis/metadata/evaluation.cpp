#include "analysis/metadata/evaluation.hpp"

#include <algorithm>
#include <bit>

#include "analysis/metadata/functions.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr int out_of_reach = 1 << 20;
constexpr std::size_t steps_between_flushes = 1024;
constexpr std::size_t least_operands = 3;

Datum raising(std::int64_t distance) {
  return {.tag = Tag::Raises, .number = std::min<std::int64_t>(distance, out_of_reach)};
}

bool is_whole(const Datum& value) {
  if (!value.is(Tag::Tensor) && !value.is(Tag::Options)) return !value.is(Tag::Unknown);
  const Tensor& tensor = *value.tensor;
  return tensor.dtype != Word::Unknown && tensor.device != Word::Unknown &&
         (value.is(Tag::Options) || tensor.has_strides());
}

}  // namespace

void Evaluation::start(const Input& input, std::vector<Clue>* clues) {
  // The data that are forgotten stay in the workspace until all are.
  const bool forgets_all =
      clues != nullptr || input_.empty() || steps - steps_at_flush_ > steps_between_flushes;
  std::uint64_t changed = 0;
  for (std::size_t at = 0; at < input_.size(); ++at)
    changed |= std::uint64_t{input[at] != input_[at]} << at;
  std::erase_if(known_, [&](NodeId id) {
    return (forgets_all || (graph_[id].arguments & changed) != 0) &&
           std::exchange(is_known_[id], 0) != 0;
  });
  if (forgets_all) work.clear(), steps_at_flush_ = steps;
  input_ = input;
  ++round_;
  ++steps;
  memos_.resize(graph_.size());
  is_known_.resize(graph_.size());
  work.clues = clues;
}

const Datum& Evaluation::remember(NodeId id) {
  ++steps;
  memos_[id] = {};
  const Datum value = evaluate(id);
  is_known_[id] = 1;
  known_.push_back(id);
  return memos_[id].value = value;
}

Datum Evaluation::evaluate(NodeId id) {
  const Node& node = graph_[id];
  switch (node.op) {
    case Op::Unknown:
    case Op::Limit: return {.blame = id, .number = node.number};
    case Op::None: return none;
    case Op::Ellipsis: return {Tag::Ellipsis};
    case Op::Bool: return Datum::flag(node.number != 0);
    case Op::Integer: return Datum::integer(node.number);
    case Op::Real: return Datum::of_real(std::bit_cast<double>(node.number));
    case Op::Word: return {.tag = Tag::Word, .number = node.number};
    case Op::If: return decide(node);
    case Op::Choice: return choose(id);
    default: break;
  }
  support::ShortList<Datum, 8> operands;
  std::int64_t misses = 0;
  NodeId blame = 0;
  for (const NodeId operand : node.operands) {
    const Datum& value = operands.emplace_back((*this)(operand));
    if (value.is(Tag::Raises)) misses += value.number;
    if (value.blame != 0 && (blame == 0 || graph_[blame].name.empty())) blame = value.blame;
  }
  if (misses > 0) return raising(misses + whole_miss);
  work.next_storage = node.op == Op::Call ? std::int64_t{id} << 32U : Tensor::some_new_storage;
  work.arguments = node.arguments;
  work.has_raised = false;
  work.passed = 0;
  Datum value;
  switch (node.op) {
    case Op::Argument: value = datum_of(work, input_[node.number], node.number); break;
    case Op::List: value = work.keep(operands); break;
    case Op::Dict: value = work.keep(operands, Tag::Dict); break;
    case Op::Keyword: value = keyword_argument(work, node.name, operands[0]); break;
    case Op::Call: value = apply(*node.model->metadata, *node.model, operands); break;
    case Op::Operation:
      operands.resize(std::max(operands.size(), least_operands), none);
      value = operate(work, static_cast<ir::Operator>(node.number), operands);
      break;
    case Op::HandedOver:
      if (Tensor tensor = tensor_of(operands[0]); tensor.rank == 1 && tensor.sizes[0] == 0) {
        tensor.rank = unknown_size;
        value = work.keep(tensor);
        break;
      }
      [[fallthrough]];
    default: value = operands[0];
  }
  memos_[id].passed = std::min(work.passed, whole_miss / 2);
  if (work.has_raised) return raising(2 * whole_miss - memos_[id].passed);
  if (node.op == Op::Call || (node.op == Op::Return && value.site == 0)) value.site = id;
  // What has no place of its own is told by the call that has it.
  const bool has_place = blame != 0 && !graph_[blame].where.span.empty();
  const bool is_container = value.tag >= Tag::List;
  if (is_container || !is_whole(value))
    value.blame = has_place || (is_container && blame == 0) ? blame : id;
  return value;
}

Datum Evaluation::apply(const models::Formula& formula, const models::Model& model,
                        Data arguments) {
  const Function function = formula.function;
  if (function == Function::Parameter) return arguments[formula.number];
  if (function == Function::Integer) return Datum::integer(formula.number);
  if (function == Function::Word) {
    const auto known = std::ranges::find(known_words(), formula.word);
    return known != known_words().end() ? Datum::of(Word(known - known_words().begin())) : Datum{};
  }
  if (function == Function::If && formula.operands.size() == 3) {
    const std::optional<bool> holds = truth(work, apply(formula.operands[0], model, arguments));
    const auto arm = [&](std::size_t at) { return apply(formula.operands[at], model, arguments); };
    return holds ? arm(*holds ? 1 : 2) : joined(work, arm(1), arm(2));
  }
  support::ShortList<Datum, 8> operands;
  for (const models::Formula& operand : formula.operands) {
    const Datum value = apply(operand, model, arguments);
    const bool is_spread =
        operand.function == Function::Parameter && model.parameters[operand.number].is_variadic;
    if (is_spread && value.is(Tag::List)) {
      operands.insert(operands.end(), value.items().begin(), value.items().end());
    } else {
      operands.push_back(value);
    }
  }
  if (work.has_raised || function == Function::If) return {};
  if (function == Function::Tuple) return work.keep(operands);
  operands.resize(std::max(operands.size(), least_operands), none);
  if (function == Function::Einsum)
    return einsum(work, graph_.text(operands[0].word()), Data(operands).subspan(1));
  return function < Function::Sizes      ? plain_function(work, function, operands)
         : function < Function::Allocate ? property(work, function, operands)
         : function < Function::View     ? new_tensor(work, function, operands)
                                         : view(work, function, operands);
}

/// Tests are not in the order of the code, so one may raise where its answer does not matter.
Datum Evaluation::decide(const Node& node) {
  const Datum& test = (*this)(node.operands[0]);
  if (test.is(Tag::Bool)) return (*this)(node.operands[test.number != 0 ? 1 : 2]);
  const Datum& then = (*this)(node.operands[1]);
  const Datum& otherwise = (*this)(node.operands[2]);
  const bool is_same = then.tag == otherwise.tag && then.number == otherwise.number;
  if (is_same || (then.is(Tag::Raises) && otherwise.is(Tag::Raises))) return then;
  const bool is_unsure = then.is(Tag::Unknown) || otherwise.is(Tag::Unknown);
  return test.is(Tag::Raises) && !is_unsure ? test : Datum{.blame = test.blame};
}

Datum Evaluation::choose(NodeId id) {
  const Node& node = graph_[id];
  support::ShortList<NodeId, 4> possible;
  std::int64_t misses = 0;
  NodeId doubt = 0;
  for (std::size_t at = 0; at < node.operands.size(); at += 2) {
    const Datum& guard = (*this)(node.operands[at]);
    const bool holds = guard.is(Tag::Bool) && guard.number != 0;
    if (holds && node.number == 0) {
      memos_[id].chosen = static_cast<int>(at);
      return (*this)(node.operands[at + 1]);
    }
    if (guard.is(Tag::Raises)) misses += guard.number;
    if (guard.is(Tag::Unknown)) doubt = guard.blame;
    if (holds || guard.is(Tag::Unknown)) {
      memos_[id].chosen = possible.empty() ? static_cast<int>(at) : -1;
      possible.push_back(node.operands[at + 1]);
    }
  }
  if (possible.empty()) return misses > 0 ? raising(misses) : Datum{.blame = id};
  Datum all = (*this)(possible[0]);
  for (const NodeId other : std::span(possible.data(), possible.size()).subspan(1))
    all = joined(work, all, (*this)(other));
  if (all.blame == 0 && possible.size() > 1)
    all.blame = doubt != 0 && !graph_[doubt].name.empty() ? doubt : id;
  return all;
}

int Evaluation::distance(NodeId id, bool wanted) {
  const Datum& value = (*this)(id);
  const Node& node = graph_[id];
  if (!value.is(Tag::Raises) && (!value.is(Tag::Bool) || (value.number != 0) == wanted)) return 0;
  if (node.op == Op::Bool) return out_of_reach;
  if (value.is(Tag::Raises)) return static_cast<int>(value.number) + 8 * whole_miss;
  if (node.op != Op::If) return whole_miss - memos_[id].passed;
  if (memos_[id].distance >= 0) return memos_[id].distance;
  int nearest = out_of_reach;
  for (const bool holds : {true, false}) {
    const int rest = distance(node.operands[holds ? 1 : 2], wanted);
    if (rest < nearest) nearest = std::min(nearest, rest + distance(node.operands[0], holds));
  }
  return memos_[id].distance = std::max(nearest, 1);
}

void Evaluation::add_path(NodeId id, std::vector<NodeId>& guards) {
  Memo& memo = memos_[id];
  if (is_known_[id] == 0 || std::exchange(memo.on_path, round_) == round_) return;
  const Node& node = graph_[id];
  if (node.op == Op::Choice && memo.chosen >= 0) {
    guards.push_back(node.operands[memo.chosen]);
    return add_path(node.operands[memo.chosen + 1], guards);
  }
  const std::size_t step = node.op == Op::Choice ? 2 : 1;
  for (std::size_t at = step - 1; at < node.operands.size(); at += step)
    add_path(node.operands[at], guards);
}

}  // namespace schemacheck::analysis::metadata

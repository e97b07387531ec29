#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr int max_rounds_of_loop = 4;

Known negated(Known known) {
  if (known == Known::True) return Known::False;
  return known == Known::False || known == Known::None ? Known::True : Known::Nothing;
}

Known compared_with_none(Known known) {
  if (known == Known::Nothing) return known;
  return known == Known::None ? Known::True : Known::False;
}

}  // namespace

Value Interpreter::evaluate(const Node& node) {
  if (steps_ >= max_steps || depth_ == max_depth) {
    ledger_.lose_all();
    return {};
  }
  ++depth_;
  Value value = evaluate_step(node);
  --depth_;
  steps_ += 1 + value.count;
  return value;
}

Value Interpreter::evaluate(const Node& node, std::size_t operand) {
  return operand < node.operand_count ? evaluate(frame().operand(node, operand)) : Value();
}

Value Interpreter::evaluate_step(const Node& node) {
  switch (node.step) {
    case Step::Fresh: return fresh(node);
    case Step::Literal: return {.known = known_of_literal(node.name)};
    case Step::Unknown: return unknown(node);
    case Step::Local: return ledger_.pruned(frame().variables[node.index]);
    case Step::Global: return global(node);
    case Step::Lambda: return Value::of({.form = Form::Lambda, .node = &node, .frame = &frame()});
    case Step::Field: return field(evaluate(node, 0), node);
    case Step::Index: return index(node);
    case Step::Slice: fresh(node); return {.known = Known::Number};
    case Step::Address: return address(node);
    case Step::Offset: return offset(node);
    case Step::Either: return evaluate_all(node).copied();
    case Step::Not: return {.known = negated(evaluate(node, 0).known)};
    case Step::Both: return both(node);
    case Step::IsNone: return {.known = compared_with_none(evaluate(node, 0).known)};
    case Step::Group: return group(node);
    case Step::Named:
    case Step::Spread: return evaluate(node, 0);
    case Step::Call:
    case Step::Construct: return call(node);
    case Step::Assign:
    case Step::Declare: {
      Value value = evaluate(node, 1).copied();
      assign(frame().operand(node, 0), value, node.step == Step::Declare);
      return value;
    }
    case Step::Update: return update(node);
    case Step::Refer: refer(node); break;
    case Step::Each:
      assign(frame().operand(node, 0), element(evaluate(node, 1), any_element, true), true);
      break;
    case Step::Return: {
      Value result = evaluate(node, 0);
      if (calls_deep_ == 1 || !running_->is_lambda)
        result = ledger_.noted(result, {Event::Kind::Returned, node.where});
      leave_with(result);
      break;
    }
    case Step::Leave:
      fresh(node);
      running_->is_reachable = false;
      break;
    case Step::Block: return block(node);
    case Step::If: return conditional(node);
    case Step::Choice: return any_of(operands_of(node));
    case Step::Loop: return loop(node);
  }
  return {};
}

/// A value that is any one of the operands.
Value Interpreter::evaluate_all(const Node& node) {
  Value any = evaluate(node, 0);
  for (std::size_t operand = 1; operand < node.operand_count; ++operand)
    any.join(evaluate(node, operand));
  return any;
}

Value Interpreter::both(const Node& node) {
  const Known first_fails = negated(evaluate(node, 0).known);
  if (first_fails == Known::True) return {.known = Known::False};
  const Known second_fails = negated(evaluate(node, 1).known);
  const bool is_sure = second_fails == Known::True || first_fails == Known::False;
  return {.known = is_sure ? negated(second_fails) : Known::Nothing};
}

Value Interpreter::block(const Node& node) {
  Value last;
  for (const NodeId statement : operands_of(node)) {
    if (!running_->is_reachable) break;
    last = evaluate(node_at(statement));
  }
  return last;
}

Value Interpreter::conditional(const Node& node) {
  const Known is_false = negated(evaluate(node, 0).known);
  if (is_false == Known::Nothing) return any_of(operands_of(node).subspan(1));
  return evaluate(node, is_false == Known::True ? 2 : 1);
}

Value Interpreter::any_of(Nodes arms) {
  if (arms.empty() || !running_->is_reachable) return {};
  std::optional<Value> result;
  Journal::Changes changes;
  std::size_t arms_that_count = 0;
  for (const NodeId arm : arms) {
    const std::size_t mark = journal_.mark();
    const std::size_t kept = changes.size();
    running_->is_reachable = true;
    Value value = evaluate(node_at(arm));
    journal_.rewind(mark, changes);
    // What a lambda does to its captures lasts after it returns.
    if (running_->is_reachable || running_->is_lambda) {
      ++arms_that_count;
    } else {
      changes.resize(kept);
    }
    if (running_->is_reachable && result) result->join(value);
    if (running_->is_reachable && !result) result = value;
  }
  journal_.merge(changes, arms_that_count);
  running_->is_reachable = result.has_value();
  return result.value_or(Value());
}

Value Interpreter::loop(const Node& node) {
  Value results;
  if (!running_->is_reachable) return results;
  for (int round = 0; round < max_rounds_of_loop; ++round) {
    if (!perhaps([&] { results.add_all(evaluate(node, 0)); })) return results;
  }
  ledger_.lose_all();
  return results;
}

void Interpreter::leave_with(Value result) {
  Activation& activation = *running_;
  if (!activation.is_reachable) return;
  activation.is_reachable = false;
  if (activation.is_lambda || !frame().function->result.is_reference) result = result.copied();
  if (activation.result) {
    activation.result->join(result);
  } else {
    activation.result = result;
  }
  for (std::size_t index = 0; index < activation.receivers.size(); ++index) {
    const Receiver& receiver = activation.receivers[index];
    if (receiver.is_shared) activation.left[index].add_all(frame().variables[receiver.slot]);
  }
}

}  // namespace schemacheck::project::effects

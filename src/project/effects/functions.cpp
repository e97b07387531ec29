#include <algorithm>
#include <string>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr std::size_t max_calls_deep = 48;
constexpr std::size_t max_overloads = 256;

using Kind = extract::Parameter::Kind;

bool is_indirect(const extract::DeclaredType* type) {
  return type != nullptr && (type->is_pointer || type->is_reference);
}

/// Records what the declared types say of each tensor or pointer: that it is `const`, or that it is
/// not where most are.
void apply_constness(std::span<const Receiver> receivers, std::vector<Value>& values) {
  std::size_t constants = 0;
  std::size_t others = 0;
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    if (!values[index].has([](const Atom& atom) { return atom.is_memory() && atom.is_direct(); }))
      continue;
    ++(is_indirect(receivers[index].type) && receivers[index].type->is_const ? constants : others);
  }
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    const extract::DeclaredType* type = receivers[index].type;
    for (Atom& atom : values[index].atoms) {
      if (!is_indirect(type) || !atom.is_memory() || !atom.is_direct()) continue;
      if (atom.form == Form::Pointer && !type->is_pointer) continue;
      atom.is_const |= type->is_const && atom.form != Form::Tensor;
      // The `const` may be inside, as in `optional<const Tensor>&`.
      atom.is_singled_out |=
          constants >= others && type->spelling.find("const") == std::string::npos;
    }
  }
}

std::vector<Receiver> receivers_of_lambda(const Frame& frame, const Node& lambda) {
  std::vector<Receiver> receivers;
  for (std::size_t index = 0; index + 1 < lambda.operand_count; ++index) {
    Receiver receiver{.is_shared = frame.is_python()};
    const Node* node = &frame.operand(lambda, index);
    for (; node->step != Step::Local; node = &frame.operand(*node, 0)) {
      if (node->step == Step::Spread)
        receiver.kind = node->name == "**" ? Kind::KeywordRest : Kind::Rest;
      if (node->step == Step::Refer) receiver.is_reference = receiver.is_shared = true;
    }
    receiver.slot = node->index;
    receiver.name = node->name;
    receivers.push_back(receiver);
  }
  return receivers;
}

void add_captures(Fingerprint& fingerprint, const Value& value) {
  for (const Atom& atom : value.atoms) {
    if (atom.form != Form::Lambda) continue;
    for (const Value& variable : atom.frame->variables) fingerprint.add(variable);
  }
}

std::uint64_t fingerprint_of(const void* code, const Value& callee, std::span<const Value> values) {
  Fingerprint fingerprint;
  fingerprint.add(code);
  fingerprint.add(callee);
  add_captures(fingerprint, callee);
  for (const Value& value : values) {
    fingerprint.add(value);
    add_captures(fingerprint, value);
  }
  return fingerprint.get();
}

}  // namespace

Value Interpreter::run(const Function& kernel, const Call& call) {
  return enter(kernel, call).result;
}

/// Runs each of the overloads that may be meant. Empty if none can take the call.
std::optional<Value> Interpreter::enter_any(Functions functions, const Call& call,
                                            const Passed* object) {
  std::optional<Value> result;
  if (functions.size() > max_overloads) return result;
  for (const bool is_exact : {!call.is_open, false}) {
    for (const Function* function : functions) {
      const bool is_python = function->language == support::Language::Python;
      // Python's `Class.method(object)` passes the object itself.
      const bool adds_object = function->is_method && (object != nullptr || !is_python);
      if (!is_python && !takes(*function, call.arguments.size() + (adds_object ? 1 : 0), is_exact))
        continue;
      Value value =
          adds_object
              ? enter(*function, call.with_first(object != nullptr ? *object : Passed())).result
              : enter(*function, call).result;
      if (result) result->join(value);
      if (!result) result = std::move(value);
    }
    if (result) break;
  }
  return result;
}

/// What each receiver starts with.
std::vector<Value> Interpreter::received(std::span<const Receiver> receivers, const Call& call) {
  std::vector<Value> values(receivers.size());
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const Passed& passed = call.arguments[argument];
    const std::optional<std::size_t> index = receiver_of(receivers, call, argument);
    if (!index) {
      ledger_.lose(passed.value);
      continue;
    }
    const Receiver& receiver = receivers[*index];
    Value value = receiver.is_reference ? passed.value : Value(passed.value).copied();
    if (running_ != nullptr) ledger_.note(value, call.event(Event::Kind::Passed));
    if (receiver.kind == Kind::Rest) {
      values[*index].add_all(wrap(value, position_key(argument - *index)));
    } else if (receiver.kind == Kind::KeywordRest) {
      values[*index].add_all(wrap(value, key_of(passed.keyword)));
    } else {
      values[*index] = std::move(value);
    }
  }
  return values;
}

Interpreter::Summary Interpreter::enter(const Function& function, const Call& call) {
  const extract::Body* body =
      calls_deep_ < max_calls_deep && steps_ < max_steps ? function.body() : nullptr;
  steps_ += 1 + function.parameters.size();
  if (steps_ >= max_steps) ledger_.lose_all();
  const std::vector<Receiver> receivers = receivers_of(function);
  std::vector<Value> values = received(receivers, call);
  apply_constness(receivers, values);
  if (body == nullptr || function.is_disguised) {
    for (const Value& value : values) ledger_.hand_over(value, call.event(Event::Kind::Lost));
  }
  if (body == nullptr) {
    const Value lambdas =
        call.everything().select([](const Atom& atom) { return atom.form == Form::Lambda; });
    if (running_ != nullptr) run_handed(lambdas, call);
    return {};
  }
  for (Value& value : values) {
    if (function.takes_pointers && value.known == Known::Tensor) value.known = Known::Container;
    for (Atom& atom : value.atoms) {
      if (function.takes_pointers && atom.form == Form::Tensor) atom.form = Form::Pointer;
    }
  }
  for (const NodeId id : call.is_open ? Nodes() : Nodes(body->defaults)) {
    const Nodes sides = body->operands_of(body->nodes[id]);
    const extract::Slot slot = body->nodes[sides[0]].index;
    const bool is_positional = receivers[slot].kind < Kind::KeywordOnly;
    if (call.find(is_positional ? std::optional<std::size_t>(slot) : std::nullopt,
                  receivers[slot].name) == nullptr) {
      values[slot].known = known_of_literal(body->nodes[sides[1]].name);
    }
  }

  // A call that is still running has no results yet, and repeating it would add nothing.
  const auto [entry, is_new] = summaries_.try_emplace(fingerprint_of(&function, {}, values));
  Summary& summary = entry->second;
  if (is_new) {
    steps_ += body->slot_count;
    Frame& callee =
        frames_.emplace_back(Frame{&function, body, std::vector<Value>(body->slot_count)});
    const std::size_t mark = journal_.mark();
    summary = activate({.frame = &callee, .receivers = receivers}, body->nodes[body->root],
                       std::move(values));
    journal_.forget(mark, callee);
  }
  hand_back(summary, receivers, call);
  return summary;
}

Value Interpreter::enter_lambda(const Atom& lambda, const Call& call) {
  if (calls_deep_ >= max_calls_deep || steps_ >= max_steps) {
    ledger_.lose_all();
    return {};
  }
  const std::vector<Receiver> receivers = receivers_of_lambda(*lambda.frame, *lambda.node);
  std::vector<Value> values = received(receivers, call);
  for (const Receiver& receiver :
       lambda.frame->is_python() ? std::span(receivers) : std::span<const Receiver>()) {
    // Its default is in the variable.
    const auto position = static_cast<std::size_t>(&receiver - receivers.data());
    if (call.find(position, receiver.name) == nullptr)
      values[position].add_all(lambda.frame->variables[receiver.slot]);
  }
  steps_ += lambda.frame->variables.size() / 8;
  const auto [entry, is_new] =
      summaries_.try_emplace(fingerprint_of(lambda.node, {{lambda}}, values));
  Summary& summary = entry->second;
  if (is_new) {
    const Node& body = lambda.frame->operand(*lambda.node, lambda.node->operand_count - 1);
    summary = activate({.frame = lambda.frame, .receivers = receivers, .is_lambda = true}, body,
                       std::move(values));
  }
  hand_back(summary, receivers, call);
  return summary.result;
}

Interpreter::Summary Interpreter::activate(Activation activation, const Node& body,
                                           std::vector<Value> values) {
  Activation* const caller = std::exchange(running_, &activation);
  ++calls_deep_;
  activation.left.resize(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Receiver& receiver = activation.receivers[index];
    if (receiver.kind == Kind::Rest) frame().pack = receiver.slot;
    journal_.set(frame().variables[receiver.slot], values[index]);
  }
  evaluate(body);
  leave_with({.known = frame().is_python() ? Known::None : Known::Nothing});
  for (std::size_t index = 0; index < values.size(); ++index) {
    // Assigning to the parameter itself changes the caller's variable only through a reference.
    const bool is_reference = activation.receivers[index].is_reference;
    std::erase_if(activation.left[index].atoms, [&](const Atom& atom) {
      return (atom.is_direct() && !is_reference) ||
             std::ranges::count(values[index].atoms, atom) > 0;
    });
  }
  --calls_deep_;
  running_ = caller;
  return {std::move(activation.result).value_or(Value()), std::move(activation.left)};
}

/// Gives the caller what the callee has put into its objects and references.
void Interpreter::hand_back(const Summary& summary, std::span<const Receiver> receivers,
                            const Call& call) {
  for (std::size_t argument = 0; argument < call.arguments.size() && !summary.left.empty();
       ++argument) {
    const Node* place = call.arguments[argument].place;
    const std::optional<std::size_t> index =
        place != nullptr ? receiver_of(receivers, call, argument) : std::nullopt;
    if (!index || receivers[*index].kind >= Kind::Rest) continue;
    const Value& left = summary.left[*index];
    const bool may_be_reassigned = receivers[*index].is_reference && receivers[*index].is_shared;
    if (!left.atoms.empty() || may_be_reassigned) deposit(*place, left);
  }
}

}  // namespace schemacheck::project::effects

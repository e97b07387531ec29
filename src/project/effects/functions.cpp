#include <algorithm>
#include <utility>

#include "project/effects/interpreter.hpp"
#include "project/effects/parameters.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr std::size_t max_calls_deep = 48;
constexpr std::size_t max_overloads = 256;

using Kind = semantic::Parameter::Kind;

void add_captures(Fingerprint& fingerprint, const Frame& frame) {
  fingerprint.add(&frame);
  for (const Value& variable : frame.variables) fingerprint.add_identity(variable);
}

std::uint64_t fingerprint_of(const void* code, const Frame* captured,
                             std::span<const Value> values) {
  Fingerprint fingerprint;
  fingerprint.add(code);
  if (captured != nullptr) add_captures(fingerprint, *captured);
  for (const Value& value : values) {
    fingerprint.add(value);
    for (const Atom& atom : value.atoms()) {
      if (atom.form == Form::Lambda) add_captures(fingerprint, *atom.frame);
    }
  }
  return fingerprint.get();
}

}  // namespace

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
      if (is_python ? lacks_argument(*function, call)
                    : !takes(*function, call.arguments.size() + (adds_object ? 1 : 0), is_exact))
        continue;
      Value value =
          adds_object
              ? enter(*function, call.with_first(object != nullptr ? *object : Passed())).result
              : enter(*function, call).result;
      if (result) result->join(value);
      if (!result) result = value;
    }
    if (result) break;
  }
  return result;
}

/// What each receiver starts with.
Values Interpreter::received(std::span<const Receiver> receivers, const Call& call) {
  Values values(receivers.size());
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const Passed& passed = call.arguments[argument];
    const std::optional<std::size_t> index = receiver_of(receivers, call, argument);
    if (!index) {
      ledger_.lose(passed.value);
      continue;
    }
    const Receiver& receiver = receivers[*index];
    const Value value = receiver.is_reference ? passed.value : passed.value.copied();
    if (receiver.kind == Kind::Rest) {
      const bool keeps_flag = value.is_flag() && !frame().is_python();
      const Form flag = value.known == Known::True ? Form::True : Form::False;
      values[*index].add_all(
          wrap(keeps_flag ? Value::of({.form = flag}) : value, position_key(argument - *index)));
    } else if (receiver.kind == Kind::KeywordRest) {
      values[*index].add_all(wrap(value, key_of(passed.keyword)));
    } else {
      values[*index] = value;
    }
  }
  return values;
}

const Interpreter::Summary& Interpreter::enter(const Function& function, const Call& call) {
  static const Summary nothing{};
  steps_ += 1 + function.parameters.size();
  if (steps_ >= max_steps) ledger_.lose_all();
  const Receivers receivers = receivers_of(function);
  Values values = received(receivers, call);
  apply_constness(receivers, values);
  for (Value& value : values) value = ledger_.pruned(value);
  // Most kernels that come after the first get only `const` pointers, and what is known to be
  // written.
  if (function.result.resolved == "void" &&
      std::ranges::none_of(values, [&](const Value& value) { return matters(value); }))
    return nothing;

  const registration::Body* body =
      calls_deep_ < max_calls_deep && steps_ < max_steps ? function.body() : nullptr;
  if (body == nullptr || function.is_disguised) {
    for (const Value& value : values) ledger_.hand_over(value, call.event(Event::Kind::Lost));
  }
  if (body == nullptr) {
    const Value lambdas =
        call.everything().filter([](const Atom& atom) { return atom.form == Form::Lambda; });
    if (running_ != nullptr) run_handed(lambdas, call);
    return nothing;
  }
  apply_defaults(*body, receivers, call, values);
  for (registration::Slot slot = 0; slot < values.size(); ++slot) {
    if (!body->mentions(slot)) values[slot] = {};
    if (function.takes_pointers) values[slot] = as_pointers(values[slot]);
    ledger_.use(values[slot]);
  }

  // A call that is still running has no results yet, and repeating it would add nothing.
  const auto [entry, is_new] = summaries_.try_emplace(fingerprint_of(&function, nullptr, values));
  Summary& summary = entry->second;
  if (is_new) {
    steps_ += body->slot_count;
    Frame& callee =
        frames_.emplace_back(Frame{&function, body, std::vector<Value>(body->slot_count)});
    const std::size_t mark = journal_.mark();
    summary =
        activate({.frame = &callee, .receivers = receivers}, body->nodes[body->root], values, call);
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
  const Receivers receivers = receivers_of_lambda(*lambda.frame, *lambda.node);
  Values values = received(receivers, call);
  for (const Receiver& receiver : lambda.frame->is_python() ? std::span<const Receiver>(receivers)
                                                            : std::span<const Receiver>()) {
    // Its default is in the variable.
    const auto position = static_cast<std::size_t>(&receiver - receivers.data());
    if (call.find(position, receiver.name) == nullptr)
      values[position].add_all(lambda.frame->variables[receiver.slot]);
  }
  steps_ += lambda.frame->variables.size() / 8;
  const Node& body = lambda.frame->operand(*lambda.node, lambda.node->operand_count - 1);
  const auto [entry, is_new] = summaries_.try_emplace(fingerprint_of(&body, lambda.frame, values));
  Summary& summary = entry->second;
  if (is_new) {
    summary = activate({.frame = lambda.frame, .receivers = receivers, .is_lambda = true}, body,
                       values, call);
  }
  hand_back(summary, receivers, call);
  return summary.result;
}

Interpreter::Summary Interpreter::activate(Activation activation, const Node& body,
                                           std::span<const Value> values, const Call& call) {
  Activation* const caller = std::exchange(running_, &activation);
  ++calls_deep_;
  activation.left.resize(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Receiver& receiver = activation.receivers[index];
    if (receiver.kind == Kind::Rest) frame().pack = receiver.slot;
    journal_.set(frame().variables[receiver.slot],
                 caller != nullptr ? ledger_.noted(values[index], call.event(Event::Kind::Passed))
                                   : values[index],
                 true);
  }
  evaluate(body);
  leave_with({.known = frame().is_python() ? Known::None : Known::Nothing});
  for (std::size_t index = 0; index < values.size(); ++index) {
    // Assigning to the parameter itself changes the caller's variable only through a reference.
    const bool is_reference = activation.receivers[index].is_reference;
    const std::span<const Atom> given = values[index].atoms();
    activation.left[index] = activation.left[index].filter([&](const Atom& atom) {
      return (!atom.is_direct() || is_reference) && std::ranges::find(given, atom) == given.end();
    });
  }
  --calls_deep_;
  running_ = caller;
  return {activation.result.value_or(Value()), std::move(activation.left)};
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
    if (!left.is_empty() || may_be_reassigned) deposit(*place, left);
  }
}

}  // namespace schemacheck::project::effects

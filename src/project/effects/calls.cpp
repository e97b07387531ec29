#include <algorithm>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr std::size_t max_factories_deep = 4;

bool is_place(const Node& node) {
  return node.step == Step::Local || node.step == Step::Field || node.step == Step::Index ||
         node.step == Step::Address || node.step == Step::Either || node.step == Step::Offset;
}

std::vector<const Function*> methods_named(const registration::Target& target,
                                           std::string_view name) {
  std::vector<const Function*> methods = target.methods;
  std::erase_if(methods, [&](const Function* method) { return method->name != name; });
  return methods;
}

}  // namespace

bool Interpreter::matters(const Value& value) const {
  return value.has([&](const Atom& atom) { return ledger_.matters(atom); });
}

bool Interpreter::matters(const Call& call) const {
  return std::ranges::any_of(call.arguments,
                             [&](const Passed& passed) { return matters(passed.value); });
}

Interpreter::Global Interpreter::look_up(const Atom& global) {
  Fingerprint fingerprint;
  fingerprint.add(global.frame->body);
  fingerprint.add(global.node->index);
  Global& known = globals_[fingerprint.get()];
  if (known.target != nullptr) return known;
  steps_ += steps_of_lookup;
  known.target = &global.frame->body->resolve(*global.node);
  known.outside = global.frame->is_python() ? torch::outside_python_function(known.target->outside)
                                            : torch::outside_cpp_function(known.target->outside);
  return known;
}

Value Interpreter::call(const Node& node, bool is_forced) {
  const Node& callee = frame().operand(node, 0);
  const bool is_method = callee.step == Step::Field;
  const Node& subject = is_method ? frame().operand(callee, 0) : callee;
  const Passed object{.value = evaluate(subject), .place = is_place(subject) ? &subject : nullptr};
  Call call = arguments_of(node);
  // The kernel of `kernel[grid](...)` gives the name.
  call.name = (callee.step == Step::Index ? frame().operand(callee, 0) : callee).name;
  // A flag has no methods, so a template that is asked what it makes of one takes another arm.
  if (is_method && forcing_ > 0 && object.value.is_flag() && !frame().is_python()) {
    running_->is_reachable = false;
    return {};
  }
  if (is_forced || matters(object.value) || matters(call)) {
    return is_method ? call_method(object, call) : invoke(object.value, call);
  }
  if (is_method && object.value.known == Known::Tensor) {
    return use_tensor({}, torch::tensor_use(call.name), {});
  }
  if (object.value.is_empty()) return {};
  // Python's names are cheap to look up, and it helps to know a tensor from a list or a number.
  if (frame().is_python() && callee.step == Step::Global &&
      look_up(object.value.atoms()[0]).outside.role != torch::Outside::Role::Unknown) {
    return invoke(object.value, call);
  }
  return Value::of({.form = Form::Deferred, .node = &node, .frame = &frame()});
}

Call Interpreter::arguments_of(const Node& node) {
  Call call{.where = node.where, .has_braces = node.step == Step::Construct};
  call.arguments.reserve(node.operand_count - 1);
  for (const NodeId id : operands_of(node).subspan(1)) {
    const Node& written = node_at(id);
    if (written.step == Step::Spread) {
      spread(written, call);
      continue;
    }
    const bool is_named = written.step == Step::Named;
    const Node& given = is_named ? frame().operand(written, 0) : written;
    Value value = evaluate(given);
    if (call.is_open && !is_named) {  // so its position is not known
      ledger_.lose(value);
      continue;
    }
    call.arguments.push_back({.value = value,
                              .keyword = is_named ? written.name : std::string_view(),
                              .place = is_place(given) ? &given : nullptr});
  }
  const auto is_positional = [](const Passed& passed) { return passed.keyword.empty(); };
  if (!std::ranges::is_partitioned(call.arguments, is_positional))
    std::stable_partition(call.arguments.begin(), call.arguments.end(), is_positional);
  return call;
}

/// Adds the arguments of `*items`, `**items` or `pattern...`.
void Interpreter::spread(const Node& node, Call& call) {
  const std::optional<registration::Slot> pack = frame().is_python() ? std::nullopt : frame().pack;
  const Value items = pack ? frame().variables[*pack] : evaluate(node, 0);
  const bool was_open = std::exchange(call.is_open, true);
  const std::size_t count = was_open ? 0 : items.positions();
  const Value unplaced = items.filter([&](const Atom& atom) {
    return atom.has_position() ? was_open : !atom.is_in_field() || node.name != "**";
  });
  ledger_.lose(unplaced);
  const Value placed = items.filter([](const Atom& atom) { return atom.path[0] > any_element; });
  for (std::size_t position = 0; position < count; ++position) {
    const Value item = placed.at(position_key(position));
    call.arguments.push_back({.value = pack ? expand_pattern(node, *pack, item) : item});
  }
  if (node.name != "**") return;
  for (const auto& [name, key] : keys_.entries()) {
    if (placed.has([wanted = key](const Atom& atom) { return atom.path[0] == wanted; }))
      call.arguments.push_back({.value = placed.at(key), .keyword = name});
  }
}

/// What `pattern...` gives for one element of the pack.
Value Interpreter::expand_pattern(const Node& spread, registration::Slot pack, Value item) {
  if (item.is_empty()) return item;
  if (item.count == 1 && item.has_direct(Form::True)) item = {.known = Known::True};
  if (item.count == 1 && item.has_direct(Form::False)) item = {.known = Known::False};
  Value& variable = frame().variables[pack];
  const Value whole = variable;
  journal_.set(variable, item);
  const Value result = item.is_flag() ? forced(evaluate(spread, 0)) : evaluate(spread, 0);
  journal_.set(variable, whole);
  return result;
}

/// Follows the calls that were put off, to learn what they give.
Value Interpreter::forced(const Value& value) {
  if (!value.has_direct(Form::Deferred)) return value;
  Value result = value.filter([](const Atom& atom) { return !atom.is(Form::Deferred); });
  result.known = value.known;
  if (forcing_ == max_factories_deep) return result;
  ++forcing_;
  for (const Atom& atom : value.atoms()) {
    if (!atom.is(Form::Deferred)) continue;
    Activation there{.frame = atom.frame, .is_lambda = true};
    Activation* const here = std::exchange(running_, &there);
    const Value made = forced(call(*atom.node, true));
    running_ = here;
    result.add_all(made);
    if (value.count == 1) result.known = made.known;
  }
  --forcing_;
  return result;
}

Value Interpreter::invoke(const Value& callee, const Call& given) {
  const Value callables = forced(callee);
  std::optional<Call> recast;
  if (callables.has(&Atom::is_compiled)) {
    for (Passed& passed : recast.emplace(given).arguments)
      passed.value = passed.value.recast(Form::Accessor);
  }
  const Call& call = recast ? *recast : given;
  std::optional<Value> result;
  const auto add = [&](Value value) {
    if (result) return result->join(value);
    result = value;
  };
  for (const Atom& atom : callables.atoms()) {
    if (atom.is(Form::Named)) add(invoke_global(atom, call));
    if (atom.is(Form::Lambda)) add(enter_lambda(atom, call));
  }
  if (callables.has_direct(Form::Accessor) || callables.has_direct(Form::Row)) {
    add(element(callables, any_element, true));
  }
  if (callables.has_direct(Form::Instance)) {
    Call method = call;
    method.name = frame().is_python() ? "__call__" : "operator()";
    if (std::optional<Value> value = call_own_method({callables}, method)) add(*value);
  }
  return result ? *result : call_unseen(call.with_first({callables}));
}

Value Interpreter::invoke_global(const Atom& global, const Call& call) {
  const Global found = look_up(global);
  const registration::Target& target = *found.target;
  if (target.op) return call_operator(*target.op, call);
  if (target.is_class && target.outside == "apply") {
    const bool takes_context = methods_named(target, "setup_context").empty();
    const Call forward = takes_context ? call.with_first({}) : call;
    if (std::optional<Value> result = enter_any(methods_named(target, "forward"), forward, nullptr))
      return *result;
    return call_unseen(call);
  }
  if (target.is_class) return construct(global, target, call);
  if (std::optional<Value> result = enter_any(target.functions, call, nullptr)) return *result;
  if (!target.functions.empty()) return call_unseen(call);

  const bool is_python = global.frame->is_python();
  Call named = call;
  if (!target.outside.empty()) named.name = target.outside;
  if (found.outside.role != torch::Outside::Role::Unknown)
    return call_outside(found.outside, named);
  if (!is_python && global.node->name == "Arguments")
    return construct_gemm_arguments(global, target, call);
  if (call.has_braces) return construct(global, target, call);
  const std::vector<const Function*> candidates =
      is_python                ? callees_.exported(global.node->where.file, target.outside)
      : target.outside.empty() ? global.frame->body->any_methods(global.node->name)
                               : std::vector<const Function*>();
  if (std::optional<Value> result = enter_any(candidates, call, nullptr)) return *result;
  return call_unseen(named);
}

}  // namespace schemacheck::project::effects

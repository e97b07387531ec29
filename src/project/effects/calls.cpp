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

/// Where the `Arguments` of a CUTLASS kernel hold the matrix D: in the epilogue's arguments since
/// version 3, and before that as the fourth `TensorRef`.
bool is_gemm_output(const Atom& atom) {
  const auto is_at = [&](Key first, Key second) {
    return atom.path == decltype(atom.path){first, second};
  };
  if (atom.form == Form::Accessor) return is_at(position_key(4), 0);
  return atom.form == Form::Pointer && !atom.is_const &&
         (is_at(position_key(3), position_key(3)) || is_at(position_key(4), position_key(0)));
}

std::vector<const Function*> methods_named(const extract::Target& target, std::string_view name) {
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

const extract::Target& Interpreter::target_of(const Atom& global) {
  if (looked_up_.insert(global.node).second) steps_ += steps_of_lookup;
  return lookups_.target(*global.frame->body, *global.node);
}

Value Interpreter::call(const Node& node, bool is_forced) {
  const Node& callee = frame().operand(node, 0);
  const bool is_method = callee.step == Step::Field;
  const Node& subject = is_method ? frame().operand(callee, 0) : callee;
  const Passed object{.value = evaluate(subject), .place = is_place(subject) ? &subject : nullptr};
  Call call = arguments_of(node);
  // The kernel of `kernel[grid](...)` gives the name.
  call.name = (callee.step == Step::Index ? frame().operand(callee, 0) : callee).name;
  if (is_forced || matters(object.value) || matters(call)) {
    return is_method ? call_method(object, call) : invoke(object.value, std::move(call));
  }
  if (is_method && object.value.known == Known::Tensor) {
    return use_tensor({}, torch::tensor_use(call.name), {});
  }
  if (object.value.atoms.empty()) return {};
  Value later{{{.form = Form::Deferred, .node = &node, .frame = &frame()}}};
  // Python's names are cheap to look up, and it helps to know a tensor from a list or a number.
  if (frame().is_python() && callee.step == Step::Global) {
    const torch::Outside outside =
        torch::outside_python_function(target_of(object.value.atoms[0]).outside);
    if (outside.role != torch::Outside::Role::Unknown) return invoke(object.value, call);
  }
  return later;
}

Call Interpreter::arguments_of(const Node& node) {
  Call call{.where = node.where, .has_braces = node.step == Step::Construct};
  call.arguments.reserve(node.operand_count);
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
    call.arguments.push_back({.value = std::move(value),
                              .keyword = is_named ? written.name : std::string_view(),
                              .place = is_place(given) ? &given : nullptr});
  }
  std::stable_partition(call.arguments.begin(), call.arguments.end(),
                        [](const Passed& passed) { return passed.keyword.empty(); });
  return call;
}

/// Adds the arguments of `*items`, `**items` or `pattern...`.
void Interpreter::spread(const Node& node, Call& call) {
  const std::optional<extract::Slot> pack = frame().is_python() ? std::nullopt : frame().pack;
  const Value items = pack ? frame().variables[*pack] : evaluate(node, 0);
  const bool was_open = std::exchange(call.is_open, true);
  const std::size_t count = was_open ? 0 : items.positions();
  std::vector<std::pair<Key, std::string_view>> keywords;
  const Value unplaced = items.select([&](const Atom& atom) {
    return atom.has_position() ? was_open : !atom.is_in_field() || node.name != "**";
  });
  ledger_.lose(unplaced);
  const Value placed = items.select([](const Atom& atom) { return atom.path[0] > any_element; });
  for (std::size_t position = 0; position < count; ++position) {
    Value item = placed.at(position_key(position));
    if (pack && !item.atoms.empty()) {
      journal_.set(frame().variables[*pack], std::move(item));
      item = evaluate(node, 0);
      journal_.set(frame().variables[*pack], items);
    }
    call.arguments.push_back({.value = std::move(item)});
  }
  for (const auto& [name, key] : keys_) {
    if (node.name == "**" &&
        placed.has([wanted = key](const Atom& atom) { return atom.path[0] == wanted; })) {
      keywords.emplace_back(key, name);
    }
  }
  std::ranges::sort(keywords);
  for (const auto& [key, name] : keywords)
    call.arguments.push_back({.value = placed.at(key), .keyword = name});
}

/// Follows the calls that were put off, to learn what they give.
Value Interpreter::forced(const Value& value) {
  Value result = value.select([](const Atom& atom) { return !atom.is(Form::Deferred); });
  result.known = value.known;
  if (forcing_ == max_factories_deep) return result;
  ++forcing_;
  for (const Atom& atom : value.atoms) {
    if (!atom.is(Form::Deferred)) continue;
    Activation there{.frame = atom.frame, .is_lambda = true};
    Activation* const here = std::exchange(running_, &there);
    const Value made = forced(call(*atom.node, true));
    running_ = here;
    result.add_all(made);
    if (value.atoms.size() == 1) result.known = made.known;
  }
  --forcing_;
  return result;
}

Value Interpreter::invoke(const Value& callee, Call call) {
  const Value callables = forced(callee);
  if (callables.has(&Atom::is_compiled)) {
    for (Passed& passed : call.arguments) passed.value = passed.value.recast(Form::Accessor);
  }
  std::optional<Value> result;
  const auto add = [&](Value value) {
    if (result) return result->join(value);
    result = std::move(value);
  };
  for (const Atom& atom : callables.atoms) {
    if (atom.is(Form::Named)) add(invoke_global(atom, call));
    if (atom.is(Form::Lambda)) add(enter_lambda(atom, call));
  }
  if (callables.has_direct(Form::Accessor) || callables.has_direct(Form::Row)) {
    add(element(callables, any_element, true));
  }
  if (callables.has_direct(Form::Instance)) {
    Call method = call;
    method.name = frame().is_python() ? "__call__" : "operator()";
    if (std::optional<Value> value = call_own_method({callables}, method)) add(std::move(*value));
  }
  return result ? std::move(*result) : call_unseen(call.with_first({callables}));
}

Value Interpreter::invoke_global(const Atom& global, const Call& call) {
  const extract::Target& target = target_of(global);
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
  const torch::Outside outside = is_python ? torch::outside_python_function(target.outside)
                                           : torch::outside_cpp_function(target.outside);
  if (outside.role != torch::Outside::Role::Unknown) return call_outside(outside, named);
  if (!is_python && global.node->name == "Arguments") {
    Value arguments = construct(global, target, call);
    write_all(arguments.select(is_gemm_output), call.event(Event::Kind::Output));
    return arguments;
  }
  if (call.has_braces) return construct(global, target, call);
  const std::vector<const Function*> candidates =
      is_python                ? callees_.exported(global.node->where.file, target.outside)
      : target.outside.empty() ? lookups_.any_methods(*global.frame->body, global.node->name)
                               : std::vector<const Function*>();
  if (std::optional<Value> result = enter_any(candidates, call, nullptr)) return *result;
  return call_unseen(named);
}

Value Interpreter::construct(const Atom& type, const extract::Target& target, const Call& call) {
  Passed object;
  if (target.is_class)
    object.value.add({.form = Form::Instance, .node = type.node, .frame = type.frame});
  bool has_run = false;
  const Call with_object = call.with_first(object);
  for (const Function* constructor : target.functions) {
    if (!frame().is_python() && !takes(*constructor, with_object.arguments.size(), !call.is_open))
      continue;
    has_run = true;
    const Summary summary = enter(*constructor, with_object);
    if (!summary.left.empty()) object.value.add_all(summary.left[0]);
  }
  if (has_run) return object.value;
  // An aggregate, or a copy: then the one argument has the fields that the class has.
  const auto is_member = [&](const Atom& atom) {
    return atom.is_in_field() &&
           (!target.is_class || std::ranges::any_of(target.members, [&](const std::string& name) {
             return key_of(name) == atom.path[0];
           }));
  };
  const bool is_copy = call.arguments.size() == 1 && call.arguments[0].keyword.empty() &&
                       call.arguments[0].value.has(is_member);
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const Passed& passed = call.arguments[position];
    const Value value = Value(passed.value).copied();
    const Key key = !passed.keyword.empty()            ? key_of(passed.keyword)
                    : position < target.members.size() ? key_of(target.members[position])
                                                       : position_key(position);
    object.value.add_all(is_copy ? value : wrap(value, key));
  }
  return object.value;
}

}  // namespace schemacheck::project::effects

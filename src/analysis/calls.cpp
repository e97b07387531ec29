#include "analysis/calls.hpp"

#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_open_forces = 6;
constexpr std::size_t steps_of_lookup = 200;  // which may read another file

/// The models that a name has if the project does not declare it. It is a guess, which saves a
/// lookup for calls that receive no memory.
models::Overloads models_by_spelling(Engine& engine, Value global) {
  if (!global->is(Kind::Global)) return {};
  const ir::Body& body = *global->frame->body;
  std::optional<models::Overloads>& known = engine.known_of(global).by_spelling;
  if (known) return *known;
  const std::string name = body.spelling(global->number);
  return *(known = name.empty() ? models::Overloads() : engine.environment.models.function(name));
}

void add_spread(Engine& engine, const ir::Node& node, Value items, Call& call) {
  const bool has_keywords = node.as<ir::Expansion>() == ir::Expansion::Keywords;
  const bool was_open = call.is_open;
  call.is_open |= !items->is(Kind::Aggregate) || items->is_open;
  const Event lost{Event::Kind::UnknownCode, node.where, "a spread of arguments"};
  if (!items->is(Kind::Aggregate)) return escape(engine, items, lost);
  for (std::size_t at = 0; at < items->entries.size(); ++at) {
    const auto [key, value] = items->entries[at];
    if (has_keywords && key == at && value->is(Kind::String)) {
      call.arguments.push_back(
          {(*items)[++at], engine.values.text(static_cast<Name>(value->number))});
    } else if (!has_keywords && key == at && !was_open) {
      call.arguments.push_back({value});
    } else {
      call.is_open = true;
      escape(engine, value, lost);
    }
  }
}

void add_arguments(Engine& engine, ir::Nodes arguments, Call& call) {
  bool has_lost_count = false;
  Value sizes = nullptr;  // the positional arguments from a spread of unknown length on
  for (const ir::Node* written : arguments) {
    if (written->op == Op::Spread) {
      const Value items = spread_elements(engine, *written);
      if (engine.values.keeps_numbers && written->as<ir::Expansion>() == ir::Expansion::Items &&
          (sizes != nullptr || !items->is(Kind::Aggregate))) {
        const Value more = frozen(engine, items);
        sizes = sizes != nullptr ? concatenated(engine.values, sizes, more) : more;
        continue;
      }
      add_spread(engine, *written, items, call);
      has_lost_count = call.is_open;
      continue;
    }
    const bool is_named = written->op == Op::Named;
    const ir::Node& given = is_named ? written->operand() : *written;
    const bool is_value =
        engine.is_python() ||
        (given.op == Op::Local && given.as<ir::Access>() == ir::Access::Constant &&
         !engine.store.holds(engine.cell_of(given.number), &Term::is_place));
    Value value = is_value ? evaluate(engine, given) : locate(engine, given);
    if (value->is(Kind::Undefined)) value = engine.values.unknown();
    if (sizes != nullptr && !is_named) {
      const Entry size{0, frozen(engine, value)};
      sizes = concatenated(engine.values, sizes, engine.values.aggregate(Shape::Tuple, {&size, 1}));
    } else if (has_lost_count && !is_named) {
      escape(engine, value, {Event::Kind::UnknownCode, given.where, "a spread of arguments"});
    } else {
      call.arguments.push_back({value, is_named ? written->name : std::string_view()});
    }
  }
  if (sizes != nullptr && !std::exchange(call.is_open, true))
    call.arguments.push_back({sizes, spread_keyword});
  const auto is_positional = [](const Passed& passed) { return passed.keyword.empty(); };
  if (!std::ranges::is_partitioned(call.arguments, is_positional))
    std::stable_partition(call.arguments.begin(), call.arguments.end(), is_positional);
}

/// Whether a call may assign to the variable at that position. Only a flag is worth a lookup.
bool may_assign(Engine& engine, Value callee, std::size_t position, Value held) {
  const Value known = held->is(Kind::Parameter) ? held->actual : held;
  if (!callee->is(Kind::Global) || (held->type != Name::Bool && !known->is_constant() &&
                                    !known->is(Kind::Argument) && !engine.domain.follows_values()))
    return true;
  const ir::Target& target = resolve(engine, callee);
  if (target.functions.empty() || target.is_stub) return !target.is_class;
  return std::ranges::any_of(target.functions, [&](const semantic::Function* function) {
    const std::size_t at = position + (function->is_method ? 1 : 0);
    if (function->parameters.empty()) return false;
    const semantic::DeclaredType& type =
        function->parameters[std::min(at, function->parameters.size() - 1)].type;
    return type.is_reference && !type.is_const;
  });
}

/// Puts off a call that receives nothing that matters. It may still change what it is given.
Value defer(Engine& engine, const ir::Node& node, Value callee, const Call& call) {
  Values& values = engine.values;
  const auto operand = [&](Value value) {
    const auto is_address = [](Value one) { return one->is(Kind::Address); };
    // One large argument must not cost the whole call, which has a limit of size.
    const bool is_large =
        value->is_scalar &&
        value->size > std::min<std::size_t>(64, 448 / (call.arguments.size() + 1)) &&
        !values.keeps_numbers && !value->is(Kind::Global);
    return is_large || any_case(value, is_address) ? values.unknown() : value;
  };
  const bool is_method = node.operand().op == Op::Method;
  EntryList entries{{0, operand(load(engine, callee))}};
  if (is_method) invalidate(engine, callee);
  for (const Passed& passed : call.arguments) {
    const Value held = load(engine, passed.value);
    const std::size_t position = entries.size() - 1;
    entries.push_back(
        {passed.keyword.empty() ? 0 : key_of(values.name(passed.keyword)), operand(held)});
    invalidate(engine, held);
    if (passed.value->is(Kind::Reference) && !held->is(Kind::Unknown) && !held->is(Kind::Memory) &&
        !held->is(Kind::Address) &&
        may_assign(engine, is_method ? values.unknown() : callee, position, held))
      invalidate(engine, passed.value);
  }
  if (entries[0].value->is_opaque()) return values.unknown();
  return values.make({.kind = Kind::Deferred,
                      .is_open = call.is_open,
                      .node = &node,
                      .frame = engine.running->frame},
                     entries);
}

Call bare_call(const ir::Node& node) {
  const ir::Node& callee = node.operand();
  // The kernel of `kernel[grid](...)` gives the name.
  return {.where = node.where,
          .name = (callee.op == Op::Index ? callee.operand() : callee).name,
          .types = node.name,
          .has_braces = node.as<ir::CallForm>() == ir::CallForm::Braces};
}

Value dispatch(Engine& engine, const ir::Node& node, Value callee, Call& call) {
  const ir::Node& method = node.operand();
  if (node.as<ir::CallForm>() == ir::CallForm::BaseConstructor) {
    call.templates = callee->entries;
    const Value object = call.arguments.front().value;
    const Call rest = call.without_first(1);
    const ir::Functions none;
    const std::optional<Value> done =
        enter_any(engine, callee->is(Kind::Global) ? resolve(engine, callee).functions : none,
                  as_member(rest, engine.values), object);
    return done || rest.arguments.empty() ? engine.values.unknown() : call_unknown(engine, rest);
  }
  if (method.op != Op::Method) return call_value(engine, callee, call);
  const EntryList templates = template_arguments(engine, method.operands.subspan(2));
  call.templates = templates;
  const ir::Node& declared = *method.operands[1];
  const Value type = declared.op != Op::Arbitrary ? evaluate(engine, declared) : nullptr;
  return method.as<ir::Dispatch>() == ir::Dispatch::Static
             ? call_static(engine, callee, call, type)
             : call_method(engine, callee, call, type);
}

/// A pointer to an object that is not followed still tells its class.
Value receiver(Engine& engine, const ir::Node& node) {
  if (engine.is_python()) return evaluate(engine, node);
  if (node.op != Op::Dereference) return locate(engine, node);
  const Value pointer = locate(engine, node.operand());
  const Value held = load(engine, pointer);
  return held->is_scalar && !pointer->is(Form::Element) ? held
                                                        : dereference(engine, pointer, node.where);
}

Value run_deferred(Engine& engine, Value deferred) {
  Call call = bare_call(*deferred->node);
  call.is_open = deferred->is_open;
  call.is_forced = true;
  for (const auto [key, value] : deferred->entries.subspan(1))
    call.arguments.push_back({value, engine.values.text(static_cast<Name>(key & ~name_keys))});
  // Names in the call mean what they meant where it was made.
  const Frame* const here = std::exchange(engine.running->frame, deferred->frame);
  const Value result = dispatch(engine, *deferred->node, (*deferred)[0], call);
  engine.running->frame = here;
  return load(engine, result);
}

std::optional<Value> call_external(Engine& engine, Value global, const ir::Target& target,
                                   const Call& call) {
  const models::Models& models = engine.environment.models;
  // Python may import any one of several modules under one name.
  if (global->frame->body->is_python() && target.externals.size() > 1) {
    const auto from = [&](const auto& self, std::size_t first) -> Value {
      const auto run = [&] {
        Call its = call;
        its.name = target.externals[first];
        const auto result =
            call_external(engine, global, {.externals = {std::string(its.name)}}, its);
        return result ? *result : call_unknown(engine, its);
      };
      if (first + 1 == target.externals.size()) return run();
      return engine.branch(engine.values.arbitrary(), run, [&] { return self(self, first + 1); });
    };
    return from(from, 0);
  }
  for (const std::string& name : target.externals) {
    if (const models::Overloads found = models.function(name); !found.empty())
      return call_model(engine, found, call);
  }
  if (!target.functions.empty()) return std::nullopt;
  if (global->frame->body->is_python()) {
    if (target.externals.empty()) return std::nullopt;
    return enter_any(
        engine, engine.environment.linker.exported(global->node->where.file, target.externals[0]),
        call);
  }
  // A name that depends on a template's argument may be the member of any class.
  if (target.externals.empty() && !global->node->name.empty())
    return call_static(engine, engine.values.unknown(), call, nullptr);
  if (call.has_braces) return construct(engine, global, call);
  return std::nullopt;
}

/// The entries of `templates`, which may be null, are the arguments of the class.
Value value_in_class(Engine& engine, const ir::Body& body, Value global, Value templates) {
  Invocation invocation{&body, &body.routines[0]};
  for (Key at = 0; at < body.routines[0].class_parameters.size(); ++at) {
    const Value given = templates != nullptr ? templates->find(at) : nullptr;
    invocation.arguments.push_back(given != nullptr ? given : engine.values.unknown());
  }
  return invoke(engine, std::move(invocation), {.where = global->node->where, .is_forced = true});
}

Value call_global(Engine& engine, Value global, const Call& given) {
  const ir::Target& target = resolve(engine, global);
  Call call = given;
  call.templates = global->entries;
  if (target.op) return call_operator(engine, *target.op, call);
  if (target.is_class) return construct(engine, global, call);
  if (target.value != nullptr && engine.open_forces < max_open_forces) {
    ++engine.open_forces;
    const Value callee =
        force(engine, value_in_class(engine, *target.value, global, global->find(class_key)));
    // Other code may have changed the object.
    if (const Value object = contents(engine, callee); !object->is(Shape::Dict)) {
      for (const Entry& field : object->is(Shape::Object) ? object->entries : Entries())
        invalidate(engine, field.value);
      invalidate(engine, callee);
    }
    --engine.open_forces;
    if (!target.method.empty()) {
      call.name = target.method;
      const Value result = call_method(engine, callee, call);
      hand_over(engine, call, Event::Kind::UnknownFunction);
      return engine.values.either(result, engine.values.unknown());
    }
    if (global->frame->body->is_python()) return call_value(engine, callee, given);
    return call_member(engine, callee, given);
  }
  for (const semantic::Function* backward : target.backwards)
    engine.domain.note_backward(*backward);
  if (target.takes_context) call = call.with_first(engine.values.unknown());
  if (target.is_stub && !call.arguments.empty()) call = call.without_first(1);
  if (!target.externals.empty()) call.name = target.externals[0];
  if (target.externals.empty()) call.name = global->node->name;
  std::optional<Value> result = enter_any(engine, target.functions, call);
  if (!result) result = call_external(engine, global, target, call);
  return result ? *result : call_unknown(engine, call);
}

Value call_partial(Engine& engine, Value partial, const Call& call) {
  Call whole = call;
  if (partial->number != 0) {
    whole.name = engine.values.text(static_cast<Name>(partial->number));
    return call_method(engine, (*partial)[0], whole);
  }
  if (partial->as<Passing>() == Passing::Launched && call.arguments.size() >= 2) {
    const Value kernel = (*partial)[0];
    const Call launch = call.without_first(2);
    const bool is_named = kernel->is(Kind::Global) && !engine.is_python();
    const std::optional<Value> result =
        is_named ? enter_any(engine, kernel->frame->body->kernels(kernel->node->name), launch)
                 : std::nullopt;
    return result ? *result : call_value(engine, kernel, launch);
  }
  auto next = whole.arguments.begin();
  for (const auto [key, value] : partial->entries.subspan(1)) {
    const std::string_view keyword = engine.values.text(static_cast<Name>(key & ~name_keys));
    const auto at = next - whole.arguments.begin();
    if (keyword.empty()) {
      next = whole.arguments.insert(next, {value}) + 1;
    } else if (std::ranges::count(call.arguments, keyword, &Passed::keyword) == 0) {
      whole.arguments.push_back({value, keyword});
      next = whole.arguments.begin() + at;
    }
  }
  if (partial->as<Passing>() != Passing::Compiled) return call_value(engine, (*partial)[0], whole);
  // A compiled kernel may take its last arguments, such as the stream, from elsewhere.
  whole.is_open = true;
  for (Passed& passed : whole.arguments)
    passed.value = in_form(engine, passed.value, Form::Accessor);
  return call_value(engine, (*partial)[0], whole);
}

}  // namespace

Value evaluate_call(Engine& engine, const ir::Node& node) {
  const bool is_statement = engine.statement == &node;
  const ir::Node* called = &node.operand();
  const bool is_method = called->op == Op::Method;
  while (called->op == Op::Dereference) called = &called->operand();
  const Value callee = is_method            ? receiver(engine, called->operand())
                       : engine.is_python() ? evaluate(engine, *called)
                                            : locate(engine, *called);
  const models::Overloads guessed =
      is_method ? models::Overloads() : models_by_spelling(engine, callee);
  Call call = bare_call(node);
  call.is_statement = is_statement;
  ir::Nodes arguments = node.operands.subspan(1);
  // The message of a check is made only to be thrown.
  const bool is_check = !guessed.empty() && guessed[0]->has(models::Primitive::Check);
  add_arguments(engine,
                is_check ? arguments.first(std::min<std::size_t>(arguments.size(), 1)) : arguments,
                call);
  if (!engine.is_reachable()) return engine.values.undefined();

  Reach reach = reach_of(engine, call);
  reach.add(reach_of(engine, callee));
  if (matters(engine, reach) || (is_method && has_plain_model(engine, callee, call.name)))
    return dispatch(engine, node, callee, call);
  if (guessed.empty()) return defer(engine, node, callee, call);
  call.templates = callee->entries;
  return call_model(engine, guessed, call);
}

Value call_value(Engine& engine, Value callee, const Call& call) {
  return engine.each_case(force(engine, load(engine, callee)), [&](Value one) {
    if (one->is(Kind::Global)) return call_global(engine, one, call);
    if (one->is(Kind::Closure)) return enter_closure(engine, one, call);
    if (one->is(Kind::Partial)) return call_partial(engine, one, call);
    if (one->is(Form::Accessor)) return subscript(engine, one, {}, call.where);
    if (one->is(Kind::None)) return raise(engine, Condition::Always), engine.values.undefined();
    Call method = call;
    method.name = engine.is_python() ? "__call__" : "operator()";
    const std::optional<Value> result = call_own_method(
        engine,
        callee->is(Kind::Reference) && load(engine, callee)->is(Shape::Object) ? callee : one,
        method);
    return result ? *result : call_unknown(engine, call.with_first(one));
  });
}

Value force(Engine& engine, Value value) {
  return engine.each_case(value, [&](Value one) {
    if (one->is(Kind::Parameter)) return force(engine, pin(one));
    const bool is_item = one->is(ir::Operator::Item);
    if ((!one->is(Kind::Deferred) && !is_item) || engine.open_forces == max_open_forces) return one;
    ++engine.open_forces;
    const auto item = [&](Value container) {
      const Value key = pin((*one)[1]);
      if (container->is(Kind::Global) && !container->frame->body->is_python() &&
          key->is(Kind::String) && resolve(engine, container).is_class)
        return member_of(engine, container, engine.values.text(static_cast<Name>(key->number)));
      // The subscript of a Triton kernel is its grid.
      const Value held =
          container->is(Kind::Global) ? value_of_global(engine, container) : container;
      if (held == nullptr || held->is(Kind::Global)) return held != nullptr ? held : container;
      if (held->is_scalar) return engine.values.unknown();
      const Value found = load(engine, subscript(engine, held, {{key}}, {}));
      // Other code may have added to a global table.
      return container->is(Kind::Global) ? engine.values.either(found, engine.values.unknown())
                                         : found;
    };
    const Value result = force(engine, is_item ? engine.each_case(force(engine, (*one)[0]), item)
                                               : run_deferred(engine, one));
    --engine.open_forces;
    return result;
  });
}

const ir::Target& resolve(Engine& engine, Value global) {
  const ir::Body& body = *global->frame->body;
  const ir::Target*& target = engine.known_of(global).target;
  if (target != nullptr) return *target;
  engine.steps += steps_of_lookup;
  return *(target = &body.resolve(global->number));
}

Value value_of_global(Engine& engine, Value global) {
  const ir::Target& target = resolve(engine, global);
  if (target.value == nullptr) return nullptr;
  if (!target.method.empty()) return engine.values.unknown();
  return value_in_class(engine, *target.value, global, global->find(class_key));
}

Value member_of(Engine& engine, Value type, std::string_view name) {
  const ir::Target& member = type->frame->body->member(type->number, name);
  engine.steps += steps_of_lookup / 8;
  if (member.value == nullptr) return engine.values.unknown();
  const Value outer = type->find(class_key);
  const Value templates = outer != nullptr && type->entries.size() == 1 ? outer : type;
  Value any = value_in_class(engine, *member.value, type, templates);
  for (const auto& variant : member.variants)
    any = engine.values.either(any, value_in_class(engine, *variant, type, templates));
  return any;
}

}  // namespace schemacheck::analysis

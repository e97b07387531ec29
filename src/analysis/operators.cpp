#include <algorithm>

#include <fmt/format.h>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

/// `term` says how the value is reached from the operator's arguments.
Value value_of(Values& values, Type type, std::int64_t position, Value term) {
  const auto scalar = [&](Name name) {
    Term typed = *term;
    typed.type = name;
    return term->is_opaque() ? values.unknown(name) : values.make(typed);
  };
  switch (type.kind()) {
    case TypeKind::Tensor:
      return values.make({.kind = Kind::Memory, .type = Name::Tensor, .number = position}, {term});
    case TypeKind::Optional: {
      const Value is_none = operation(values, Operator::Is, Name::Bool, {term, values.none()});
      return values.select(term->is_opaque() ? values.arbitrary() : values.atom(is_none),
                           values.none(),
                           value_of(values, type.elements().front(), position, term));
    }
    case TypeKind::List:
      if (!holds_tensors(type)) return scalar(Name::List);
      // A list of known length can be followed through loops.
      if (values.keeps_numbers) {
        const Value element = value_of(values, type.elements().front(), position, term);
        return values.make(*values.aggregate(Shape::List, {}), {element, element});
      }
      return values.list_of(value_of(values, type.elements().front(), position, values.unknown()));
    case TypeKind::Int:
    case TypeKind::SymInt: return scalar(Name::Int);
    case TypeKind::Bool: return scalar(Name::Bool);
    case TypeKind::Float: return scalar(Name::Float);
    default: return term;
  }
}

bool takes(const Schema& schema, const Call& call) {
  return call.positional_count() <= schema.arguments().size() &&
         std::ranges::all_of(call.arguments, [&](const Passed& passed) {
           return passed.keyword.empty() ||
                  std::ranges::count(schema.arguments(), passed.keyword, &Argument::name) > 0;
         });
}

Value default_value(Values& values, Argument argument) {
  const auto given = argument.default_value();
  switch (given ? given->kind() : ValueKind::List) {
    case ValueKind::None: return values.none();
    case ValueKind::Bool:
      return values.flag(given->integer() != 0 ? Condition::Always : Condition::Never);
    case ValueKind::Int: return values.integer(given->integer());
    case ValueKind::String: return values.string(given->string());
    default: return values.unknown();
  }
}

/// A value for each argument of the schema.
std::vector<Value> bind_operator(Engine& engine, const Schema& schema, const Call& call) {
  std::vector<Value> arguments;
  for (const Argument argument : schema.arguments()) {
    Value value = call.is_open ? engine.values.unknown() : default_value(engine.values, argument);
    for (const Passed& passed : call.arguments) {
      if (passed.keyword.empty() ? &passed - call.arguments.data() == std::ssize(arguments)
                                 : passed.keyword == argument.name())
        value = contents(engine, passed.value);
    }
    arguments.push_back(value);
  }
  return arguments;
}

/// A fake stands in for several kernels, and a kernel for a fake that is missing.
Value result_of_operator(Engine& engine, const Implementation& op, const Call& call) {
  const bool runs_kernel =
      op.is_whole && op.kernels.size() == 1 && (op.fakes.empty() || !engine.domain.is_tracing());
  const std::vector<Kernel>& functions = runs_kernel ? op.kernels : op.fakes;
  bool is_running = false;
  for (const Activation* one = engine.running; one != nullptr && !functions.empty();
       one = one->caller)
    is_running |= one->frame->body == ir::body_of(engine.environment.clock, *functions[0].function);
  if (functions.size() != 1 || is_running) return unknown_result(engine, call);
  return enter(
      engine, *functions[0].function,
      kernel_call(engine, op.schema, functions[0], bind_operator(engine, op.schema, call), call));
}

/// A mark may be needless, so it is proof only if no kernel can be followed. Takes out of the call
/// what needs no more following.
void follow_operator(Engine& engine, const Implementation& op, Call& call, bool trusts_marks) {
  // An Autograd or Autocast kernel calls its own operator, whose other kernels are followed anyway.
  const bool is_own = engine.domain.is_about(op);
  for (std::size_t at = 0; is_own && at < call.positional_count(); ++at) {
    const Value given = contents(engine, call.arguments[at].value);
    if (given->reach.memory() == Reach::bit(at)) call.arguments[at].value = engine.values.unknown();
  }
  if (is_own) return;
  const std::vector<Value> arguments = bind_operator(engine, op.schema, call);
  for (const Kernel& kernel : op.kernels) {
    engine.only_if(engine.values.arbitrary(), [&] {
      enter(engine, *kernel.function, kernel_call(engine, op.schema, kernel, arguments, call));
    });
  }
  for (std::size_t at = 0; trusts_marks && at < arguments.size(); ++at) {
    if (!op.schema.arguments()[at].is_write()) continue;
    if (!op.is_whole)
      report_all(engine, Effect::Kind::Escape, arguments[at],
                 call.event(Event::Kind::UnknownFunction));
    report_all(engine, op.kernels.empty() ? Effect::Kind::Write : Effect::Kind::Mark, arguments[at],
               call.event(Event::Kind::WrittenBy));
  }
}

std::optional<Value> call_aten(Engine& engine, const semantic::OperatorName& name,
                               const Call& call) {
  std::string_view local = name.written.text();
  if (name.library.name != "aten" && !local.starts_with("aten::")) return std::nullopt;
  local.remove_prefix(local.starts_with("aten::") ? 6 : 0);
  const models::Overloads models =
      engine.environment.models.function(fmt::format("torch.ops.aten.{}", local));
  // The outputs of an overload may have any names, which no model lists.
  const bool has_other_keyword = std::ranges::any_of(call.arguments, [&](const Passed& passed) {
    return !passed.keyword.empty() && passed.keyword != "out" && passed.value->reach.memory() != 0;
  });
  if (models.empty() || has_other_keyword) return std::nullopt;
  return call_model(engine, models, call);
}

}  // namespace

bool holds_tensors(Type type) {
  while (type.kind() == TypeKind::List || type.kind() == TypeKind::Optional)
    type = type.elements().front();
  return type.kind() == TypeKind::Tensor;
}

std::vector<Value> arguments_of(Engine& engine, const Schema& schema) {
  std::vector<Value> arguments;
  for (const Argument argument : schema.arguments()) {
    const std::int64_t position = std::ssize(arguments);
    const Value term = engine.values.make({.kind = Kind::Argument, .number = position});
    arguments.push_back(value_of(engine.values, argument.type(), position, term));
  }
  return arguments;
}

Call kernel_call(Engine& engine, const Schema& schema, const Kernel& kernel,
                 std::span<const Value> arguments, const Call& from) {
  Values& values = engine.values;
  const bool is_python = kernel.function->language == support::Language::Python;
  Call call = from.nested(from.name);
  EntryList stack;
  for (const Argument argument : schema.arguments()) {
    Value value = arguments[stack.size()];
    stack.push_back({static_cast<Key>(stack.size()), value});
    if (is_python)
      value = values.map(
          value, [&](Value one) { return one->is_sequence() ? allocate(engine, one) : one; });
    call.arguments.push_back(
        {value, is_python && argument.is_kwarg_only() ? argument.name() : std::string_view()});
  }
  EntryList flags;
  for (const std::optional<bool> flag : kernel.flags) {
    flags.push_back(
        {static_cast<Key>(flags.size()),
         flag ? values.flag(*flag ? Condition::Always : Condition::Never) : values.unknown()});
  }
  if (!flags.empty()) call.templates = values.aggregate(Shape::Tuple, flags)->entries;
  if (kernel.convention == Kernel::Convention::AfterFirst) call = call.with_first(values.unknown());
  if (kernel.convention == Kernel::Convention::Stack) {
    const Value array = allocate(engine, values.aggregate(Shape::List, stack));
    call.arguments.assign(1, {part_place(engine, array, {subscript_key, values.integer(0)})});
  }
  return call;
}

void run_kernel(Engine& engine, const Schema& schema, const Kernel& kernel,
                std::span<const Value> arguments, const std::function<void(const Exit&)>& visit) {
  const Call from{.where = kernel.function->where, .name = kernel.function->name};
  run_function(
      engine, *kernel.function,
      [&] { return kernel_call(engine, schema, kernel, arguments, from); }, visit);
}

Value call_operator(Engine& engine, const semantic::OperatorName& name, const Call& call) {
  if (const std::optional<Value> result = call_aten(engine, name, call)) return *result;
  report(engine, {.kind = Effect::Kind::Untraceable});
  std::vector<Implementation> overloads =
      engine.environment.linker.operators(call.where.file, name);
  std::erase_if(overloads, [&](const Implementation& op) { return !takes(op.schema, call); });
  if (engine.values.keeps_numbers)
    return overloads.size() == 1 && engine.domain.follows_operators()
               ? result_of_operator(engine, engine.operators.emplace_back(std::move(overloads[0])),
                                    call)
               : unknown_result(engine, call);
  Call followed = call;
  // Where several overloads take the call, it is not known which one runs.
  if (std::ranges::any_of(overloads, [&](const Implementation& op) {
        return op.schema.overload() != overloads[0].schema.overload();
      }))
    overloads.clear();
  for (Implementation& op : overloads) {  // one for each definition
    // The values keep views of the names in its schema.
    if (engine.domain.follows_operators() && engine.domain.matters(reach_of(engine, call)))
      follow_operator(engine, engine.operators.emplace_back(std::move(op)), followed,
                      overloads.size() == 1);
  }
  // Its results may share memory with its arguments.
  for (const Passed& passed : followed.arguments)
    report_all(engine, Effect::Kind::Escape, passed.value, call.event(Event::Kind::OtherOperator));
  return engine.values.unknown();
}

}  // namespace schemacheck::analysis

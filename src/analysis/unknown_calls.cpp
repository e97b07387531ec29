#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

/// A guess: code that is given a function and then arguments calls the one with the others.
void guess_launch(Engine& engine, const Call& call) {
  for (std::size_t position = 0; position + 1 < call.arguments.size(); ++position) {
    const Value handed = load(engine, call.arguments[position].value);
    if (matters(engine, reach_of(engine, handed))) return;
    const Value named = actual_of(handed);
    if (!named->is(Kind::Global) || resolve(engine, named).is_class) continue;
    for (const semantic::Function* function : resolve(engine, pin(handed)).functions) {
      // What stands between them configures the launch.
      const std::size_t following = call.arguments.size() - position - 1;
      const std::size_t count = function->parameters.size();
      const bool is_python = function->language == support::Language::Python;
      if (count > following ? !call.is_open && !is_python : is_python && count < following)
        continue;
      Call launch = call.without_first(position + 1 + (following - std::min(count, following)));
      launch.name = function->name;
      launch.templates = named->entries;
      // It gives a kernel the address of each tensor.
      for (std::size_t at = 0; !is_python && at < launch.arguments.size(); ++at) {
        Value& given = launch.arguments[at].value;
        if (load(engine, given)->type == Name::Tensor &&
            function->parameters[at].type.resolved.find("Tensor") == std::string::npos)
          given = in_form(engine, load(engine, given), Form::Pointer);
      }
      return engine.only_if(engine.values.arbitrary(), [&] { enter(engine, *function, launch); });
    }
  }
}

}  // namespace

void hand_over(Engine& engine, const Call& call, Event::Kind why) {
  report(engine, {.kind = Effect::Kind::Untraceable});
  const auto is_const = [](Value one) { return one->is(Form::Pointer) && one->access.is_const; };
  const bool has_const = std::ranges::any_of(call.arguments, [&](const Passed& passed) {
    return any_case(load(engine, passed.value), is_const);
  });
  for (const Passed& passed : call.arguments) {
    const Value held = load(engine, passed.value);
    if (has_const && any_case(held, [](Value one) { return one->is(Form::Pointer); })) {
      const Value singled_out = map_memory(engine.values, held, [&](Value memory) {
        return with_access(engine.values, memory,
                           [](Access& access) { access.is_singled_out = true; });
      });
      report_all(engine, Effect::Kind::HandOver, singled_out, call.event(why));
    }
    escape(engine, passed.value, call.event(why), Effect::Kind::HandOver);
  }
}

Value call_unknown(Engine& engine, const Call& call, Event::Kind why) {
  if (!engine.values.keeps_numbers && engine.domain.matters(reach_of(engine, call)))
    guess_launch(engine, call);
  Call rest = call;
  // A functor is run, and nothing else is done with it.
  for (Passed& passed : rest.arguments) {
    if (may_call_functor(engine, passed.value, call)) passed.value = engine.values.unknown();
  }
  hand_over(engine, rest, why);
  return engine.values.keeps_numbers ? unknown_result(engine, call) : engine.values.unknown();
}

bool may_call_functor(Engine& engine, Value object, const Call& call) {
  if (object->is_scalar || !contents(engine, object)->is(Shape::Object) ||
      !matters(engine, reach_of(engine, object)))
    return false;
  const Call bare{
      .where = call.where, .name = engine.is_python() ? "__call__" : "operator()", .is_open = true};
  bool has_run = false;
  engine.only_if(engine.values.arbitrary(),
                 [&] { has_run = call_own_method(engine, object, bare).has_value(); });
  return has_run;
}

void may_call(Engine& engine, Value callee, const Call& given) {
  Call call = given;
  call.is_open = true;
  engine.only_if(engine.values.arbitrary(), [&] {
    iterate(engine, call.where, 1, [&] {
      const Value result = call_value(engine, callee, call);
      report_all(engine, Effect::Kind::Escape, result, call.event(Event::Kind::Kept));
      return engine.values.arbitrary();
    });
  });
}

}  // namespace schemacheck::analysis

#include <algorithm>

#include <boost/algorithm/string/erase.hpp>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_overloads = 256;

using ParameterKind = semantic::Parameter::Kind;
using Taking = ir::Parameter::Passing;

/// How well a function takes a call, the best first.
enum class Fit : std::uint8_t { SameTypes, Exact, Converts, OtherTypes, OtherCount, None };

Fit python_fit(const semantic::Function& function, const Call& call, std::size_t skipped) {
  const std::size_t positional = call.positional_count() + skipped;
  // What tunes a Triton kernel gives the arguments that its launch lacks.
  if (call.is_open || function.takes_pointers) return Fit::Exact;
  for (std::size_t at = 0; at < function.parameters.size(); ++at) {
    const semantic::Parameter& parameter = function.parameters[at];
    const bool is_given = (at < positional && parameter.kind < ParameterKind::KeywordOnly) ||
                          std::ranges::count(call.arguments, parameter.name, &Passed::keyword) > 0;
    if (!is_given && !parameter.has_default && parameter.kind < ParameterKind::Rest)
      return Fit::None;
  }
  return Fit::Exact;
}

/// Whether each argument is declared with the very type of its parameter.
bool has_same_types(std::span<const semantic::Parameter> parameters, const Call& call) {
  if (call.types.empty() || call.arguments.size() > parameters.size()) return false;
  std::string all;
  for (const semantic::Parameter& parameter : parameters.first(call.arguments.size()))
    all.append(parameter.type.spelling).push_back(';');
  for (const std::string_view ignored : {"const ", " const", "&", " "})
    boost::algorithm::erase_all(all, ignored);
  return all == call.types;
}

/// A declaration that is not found may give defaults, so too few arguments may still fit.
Fit cpp_fit(Engine& engine, const semantic::Function& function, const Call& call,
            std::size_t skipped, bool compares_types) {
  const std::span parameters = std::span(function.parameters).subspan(skipped);
  const auto is_pack = [](const semantic::Parameter& one) {
    return one.kind == ParameterKind::Rest;
  };
  if (call.arguments.size() > parameters.size() && std::ranges::none_of(parameters, is_pack) &&
      !function.is_disguised)
    return Fit::None;
  Fit fit = compares_types && has_same_types(parameters, call) ? Fit::SameTypes : Fit::Exact;
  for (std::size_t at = 0; at < parameters.size() && !is_pack(parameters[at]); ++at) {
    if (at >= call.arguments.size())
      return parameters[at].has_default || call.is_open ? fit : Fit::OtherCount;
    if (!compares_types) continue;
    const semantic::DeclaredType& type = parameters[at].type;
    const Value given = load(engine, call.arguments[at].value);
    const bool is_pointer = any_case(given, [](Value one) { return one->is(Form::Pointer); });
    const bool is_const =
        any_case(given, [](Value one) { return one->is(Form::Pointer) && one->access.is_const; });
    if ((is_pointer && type.is_pointer && type.is_const && !is_const) ||
        (given->is(Form::Tensor) && !type.resolved.ends_with("Tensor")))
      fit = std::max(fit, Fit::Converts);
    if ((given->is(Form::Tensor) && type.is_pointer) ||
        ((is_pointer || given->type == Name::Int ||
          any_case(given, [](Value one) { return one->is(Kind::None); })) &&
         type.resolved.ends_with("Tensor")) ||
        (is_const && type.is_pointer && !type.is_const))
      fit = Fit::OtherTypes;
  }
  return fit;
}

Value received(Engine& engine, const ir::Parameter& parameter, Value given,
               support::Location where) {
  if (parameter.passing == Taking::Reference) return given;
  const auto is_element = [](Value one) { return one->is(Form::Element) || one->is(Form::Row); };
  if (parameter.passing == Taking::ConstReference && any_case(given, is_element)) return given;
  return convert(engine, given, parameter.conversion, where);
}

/// Where most memory is declared `const`, the rest is a sign of a write.
void note_constness(Engine& engine, std::span<const ir::Parameter> parameters,
                    std::vector<Value>& arguments, const Call& call) {
  const auto memory_at = [&](std::size_t at) -> Value {
    const Value held = arguments[at] != nullptr && !arguments[at]->is(Form::Element)
                           ? load(engine, arguments[at])
                           : arguments[at];
    return held != nullptr && any_case(held, [](Value one) { return one->is(Kind::Memory); }) &&
                   held->reach.memory() != 0
               ? held
               : nullptr;
  };
  int lead = 0;  // of the `const` ones
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (memory_at(at) != nullptr) lead += parameters[at].is_const ? 1 : -1;
  }
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const ir::Parameter& parameter = parameters[at];
    const bool singles_out = parameter.is_mutable && lead >= 0;
    const Value held = parameter.is_const || singles_out ? memory_at(at) : nullptr;
    if (held == nullptr ||
        (parameter.passing == Taking::Reference && arguments[at]->is(Kind::Reference)))
      continue;
    arguments[at] = map_memory(
        engine.values, arguments[at]->is_place ? arguments[at] : held, [&](Value memory) {
          if (memory->is(Form::Pointer) && parameter.conversion != ir::Conversion::Pointer)
            return memory;
          if (parameter.is_const && !memory->is(Form::Tensor) &&
              engine.domain.trusts_const(memory)) {
            report(engine, {Effect::Kind::Escape, memory, call.event(Event::Kind::Const)});
            return engine.values.unknown();
          }
          return with_access(engine.values, memory, [&](Access& access) {
            access.is_const |= parameter.is_const && access.form != Form::Tensor;
            access.is_singled_out |= singles_out;
          });
        });
  }
}

std::vector<Value> bind(Engine& engine, const ir::Body& body, const ir::Routine& routine,
                        const Call& call) {
  Values& values = engine.values;
  const std::vector<ir::Parameter>& parameters = routine.parameters;
  const auto position_of = [&](auto projection, auto wanted) {
    return static_cast<std::size_t>(std::ranges::find(parameters, wanted, projection) -
                                    parameters.begin());
  };
  const std::size_t rest = position_of(&ir::Parameter::kind, ParameterKind::Rest);
  const std::size_t keyword_rest = position_of(&ir::Parameter::kind, ParameterKind::KeywordRest);
  std::vector<Value> arguments(parameters.size());
  EntryList extra;
  Value keywords = keyword_rest < parameters.size() ? values.aggregate(Shape::Dict, {}) : nullptr;
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const auto [given, keyword] = call.arguments[position];
    const std::size_t at =
        keyword.empty() ? std::min(position, rest) : position_of(&ir::Parameter::name, keyword);
    const bool is_taken =
        at < parameters.size() &&
        (keyword.empty() ? at == rest || parameters[at].kind < ParameterKind::KeywordOnly
                         : parameters[at].kind < ParameterKind::Rest);
    if (is_taken) {
      const Value value = received(engine, parameters[at], given, call.where);
      at == rest ? extra.push_back({static_cast<Key>(extra.size()), value})
                 : void(arguments[at] = value);
    } else if (!keyword.empty() && keywords != nullptr) {
      keywords = with_part(values, keywords, {subscript_key, values.string(keyword)}, given);
    } else {
      escape(engine, given, call.event(Event::Kind::UnknownArgument));
    }
  }
  if (rest < parameters.size())
    arguments[rest] = values.aggregate(Shape::Tuple, extra, call.is_open);
  if (keywords != nullptr) {
    const Entry unknown{subscript_key, values.unknown()};
    arguments[keyword_rest] = allocate(
        engine, call.is_open ? with_part(values, keywords, unknown, unknown.value) : keywords);
  }
  if (!body.is_python()) note_constness(engine, parameters, arguments, call);
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const bool has_default = parameters[at].default_value != nullptr && !call.is_open;
    if ((arguments[at] == nullptr && !has_default) || !body.is_mentioned[parameters[at].slot])
      arguments[at] = values.unknown();
  }
  return arguments;
}

/// Says whether nothing matters in the call but pointers that the function takes as `const`.
bool skips_const_call(Engine& engine, const semantic::Function& function, const Call& call) {
  if (call.is_forced || call.arguments.size() > function.parameters.size() ||
      engine.domain.matters({}))
    return false;
  for (std::size_t at = 0; at < call.arguments.size(); ++at) {
    const semantic::DeclaredType& type = function.parameters[at].type;
    const Value held = load(engine, call.arguments[at].value);
    const auto is_followed = [&](Value one) {
      return !(one->is(Form::Pointer) && type.is_pointer && type.is_const &&
               engine.domain.trusts_const(one)) &&
             matters(engine, reach_of(engine, one));
    };
    if ((type.is_reference && !type.is_const) || call.arguments[at].value->is(Form::Element) ||
        any_case(held, is_followed))
      return false;
  }
  for (const Passed& passed : call.arguments) {
    report_all(engine, Effect::Kind::Escape, passed.value, call.event(Event::Kind::Const));
    invalidate(engine, load(engine, passed.value));
  }
  return true;
}

bool is_running(Engine& engine, const semantic::Function& function) {
  if (engine.steps >= engine.limit) return false;
  const ir::Body* body = ir::body_of(engine.environment.clock, function);
  for (const Activation* one = engine.running; one != nullptr && one->routine != nullptr;
       one = one->caller) {
    if (one->frame->body == body) return true;
  }
  return false;
}

/// `given` is null where the arguments are not known, so that no default applies either.
void bind_templates(Engine& engine, const ir::Body& body, std::span<const ir::Parameter> parameters,
                    const Entries* given, std::vector<Value>& arguments) {
  for (const ir::Parameter& parameter : parameters) {
    const auto find = [&](Key key) { return std::ranges::find(*given, key, &Entry::key); };
    Value value = engine.values.unknown();
    if (given != nullptr && body.is_mentioned[parameter.slot] &&
        parameter.kind != ParameterKind::Rest) {
      const auto known = find(static_cast<Key>(&parameter - parameters.data()));
      if (known != given->end()) value = known->value;
      if (known == given->end() && find(rest_key) == given->end() &&
          parameter.default_value != nullptr)
        value = nullptr;
    }
    arguments.push_back(value);
  }
}

}  // namespace

std::optional<Value> enter_any(Engine& engine, const ir::Functions& functions, const Call& call,
                               Value object) {
  if (functions.size() > max_overloads) return std::nullopt;
  // Python's `Class.method(object)` passes the object itself.
  const auto takes_object = [&](const semantic::Function& function) {
    return function.is_method &&
           (object != nullptr || function.language != support::Language::Python);
  };
  support::ShortList<const semantic::Function*, 4> best;
  Fit best_fit = Fit::OtherCount;
  for (const semantic::Function* function : functions) {
    const std::size_t skipped = takes_object(*function) ? 1 : 0;
    const Fit fit = function->language == support::Language::Python
                        ? python_fit(*function, call, skipped)
                        : cpp_fit(engine, *function, call, skipped, functions.size() > 1);
    if (fit < best_fit) best.clear();
    if (fit <= best_fit) best.push_back(function), best_fit = fit;
  }
  if (std::ranges::none_of(best, &semantic::Function::is_definition)) return std::nullopt;
  const auto from = [&](const auto& self, std::size_t first) -> Value {
    const semantic::Function& function = *best[first];
    const auto run = [&] {
      Call whole = takes_object(function)
                       ? call.with_first(object != nullptr ? object : engine.values.unknown())
                       : call;
      // Overloads that may each call all the others would run in every order.
      if (best.size() == 1 || !is_running(engine, function)) return enter(engine, function, whole);
      whole.name = "recursion";
      return hand_over(engine, whole, Event::Kind::Limit), engine.values.unknown();
    };
    if (first + 1 == best.size()) return run();
    return engine.branch(engine.values.arbitrary(), run, [&] { return self(self, first + 1); });
  };
  return from(from, 0);
}

Value enter(Engine& engine, const semantic::Function& function, const Call& given,
            std::vector<Exit>* exits) {
  // Code that gets only pointers changes no size.
  if (function.takes_pointers && engine.values.keeps_numbers) return engine.values.unknown();
  // Most kernels after the first get only `const` pointers, and what is known to be written.
  if (function.result.resolved == "void" && !function.is_method && exits == nullptr &&
      skips_const_call(engine, function, given))
    return engine.values.unknown();
  const ir::Body* body =
      engine.steps < engine.limit ? ir::body_of(engine.environment.clock, function) : nullptr;
  if (body == nullptr || function.is_disguised) {
    Call lost = given;
    if (function.is_definition && body == nullptr)
      lost.name = engine.steps < engine.limit ? "the size of a function" : "steps";
    hand_over(engine, lost,
              function.is_definition && body == nullptr ? Event::Kind::Limit
                                                        : Event::Kind::UnknownFunction);
    if (body == nullptr) return engine.values.unknown();
  }
  Call call = given;
  if (function.takes_pointers) {
    report(engine, {.kind = Effect::Kind::Untraceable});
    for (Passed& passed : call.arguments)
      passed.value = in_form(engine, passed.value, Form::Pointer);
  }
  const ir::Routine& routine = body->routines[0];
  Invocation invocation{body, &routine, nullptr, bind(engine, *body, routine, call), exits};
  const auto of_class = std::ranges::find(call.templates, class_key, &Entry::key);
  const bool knows_class = of_class != call.templates.end() && !of_class->value->entries.empty();
  bind_templates(engine, *body, routine.template_parameters, &call.templates, invocation.arguments);
  bind_templates(engine, *body, routine.class_parameters,
                 knows_class ? &of_class->value->entries : nullptr, invocation.arguments);
  const Value result = invoke(engine, std::move(invocation), call);
  return function.is_disguised ? engine.values.either(result, engine.values.unknown()) : result;
}

void run_function(Engine& engine, const semantic::Function& function,
                  const std::function<Call()>& make_call,
                  const std::function<void(const Exit&)>& visit) {
  // A caller stands in for the dispatcher, in the function's language.
  const ir::Body* body = ir::body_of(engine.environment.clock, function);
  if (body == nullptr) {
    engine.values.dropped.cells = true;
    return report(engine, {.kind = Effect::Kind::Untraceable});
  }
  Activation caller{engine.values.keep(Frame{body})};
  engine.running = &caller;
  engine.store.begin_call(false);
  std::vector<Exit> exits;
  enter(engine, function, make_call(), &exits);
  for (const Exit& exit : exits) {
    engine.store.path = exit.condition;
    if (engine.is_reachable()) visit(exit);
  }
  engine.store.end_call();
  engine.running = nullptr;
}

Value enter_closure(Engine& engine, Value closure, const Call& call) {
  const ir::Body& body = *closure->frame->body;
  const ir::Routine& routine = body.routines[closure->node->number];
  // Where a decorator has left parameters out, the positions of the others are not known.
  for (std::size_t at = call.positional_count();
       body.is_python() && !call.is_open && at < routine.parameters.size(); ++at) {
    const ir::Parameter& parameter = routine.parameters[at];
    if (parameter.default_value == nullptr && parameter.kind < ParameterKind::Rest &&
        std::ranges::count(call.arguments, parameter.name, &Passed::keyword) == 0)
      return hand_over(engine, call, Event::Kind::UnknownArgument), engine.values.unknown();
  }
  return invoke(engine, {&body, &routine, closure->frame, bind(engine, body, routine, call)}, call);
}

}  // namespace schemacheck::analysis

#include <algorithm>
#include <charconv>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"
#include "analysis/primitives.hpp"

namespace schemacheck::analysis {
namespace {

using models::Model;
using Use = models::Parameter::Use;

/// Higher is better, and below zero the model does not fit at all.
int fit_of(Engine& engine, const Model& model, const Call& call) {
  int fit = 0;
  std::size_t required = 0;
  for (const models::Parameter& one : model.parameters)
    required += !one.default_text && !one.is_variadic ? 1 : 0;
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const std::size_t at = parameter_of(model, call, argument);
    if (at == model.parameters.size()) return -1;
    const models::Parameter& parameter = model.parameters[at];
    if (!parameter.default_text && !parameter.is_variadic && required > 0) --required;
    if (parameter.type.empty()) continue;
    const std::string_view type = type_name(engine, load(engine, call.arguments[argument].value));
    if (type.empty()) continue;
    if (type != parameter.type) return -1;
    ++fit;
  }
  return required == 0 || call.is_open ? fit : -1;
}

bool is_operand(const Model& model, std::size_t parameter) {
  const auto takes = [&](const models::Step& step) {
    return std::ranges::count(step.operands, parameter, &models::Step::Operand::parameter) > 0;
  };
  return std::ranges::any_of(model.actions, takes) || (model.result && takes(*model.result));
}

bool is_direct(Value value) {
  return any_case(value, [](Value one) { return one->is(Kind::Memory); });
}

/// The addresses in a container or an object may be copied to anywhere, and code may be run.
void read(Engine& engine, Value given, const Call& call) {
  const Value held = load(engine, given);
  if (held->is_scalar || is_direct(held) || may_call_functor(engine, given, call)) return;
  if (held->reach.closures) return escape(engine, held, call.event(Event::Kind::UnknownArgument));
  report_all(engine, Effect::Kind::Escape, held, call.event(Event::Kind::Kept),
             [](Value memory) { return !memory->is(Form::Tensor); });
}

void write(Engine& engine, Value given, const Call& call) {
  const Event event = call.event(Event::Kind::WrittenBy);
  engine.each_case(given, [&](Value place) {
    const Value held = place->is(Kind::Memory) ? place : load(engine, place);
    if (is_direct(held) && !any_case(held, [](Value one) { return one->is(Kind::Address); })) {
      report_all(engine, Effect::Kind::Write, held, event);
      return held;
    }
    engine.each_case(held, [&](Value one) {
      if (one->is(Kind::Memory)) return report_all(engine, Effect::Kind::Write, one, event), one;
      // An iterator is given other tensors, and leaves the data of the old ones alone.
      const bool is_iterator = one->is(Kind::Address) && !engine.is_python();
      if (is_iterator && contents(engine, one)->reach.tensors != 0) {
        const Value list = container_place(engine, one);
        store(engine, list, doubted(engine.values, load(engine, list)), call.where);
      }
      if (contents(engine, one)->is_sequence() && !is_iterator)
        report_all(engine, Effect::Kind::Write, one, event,
                   [](Value memory) { return memory->is(Form::Tensor); });
      report_all(engine, Effect::Kind::Escape, one, call.event(Event::Kind::UnknownArgument));
      if (!engine.is_python()) invalidate(engine, one->is(Kind::Address) ? one : place);
      return one;
    });
    return held;
  });
}

/// What all the models agree on.
Use use_of(std::span<const Model* const> models, const Call& call, std::size_t argument) {
  std::optional<Use> agreed;
  for (const Model* model : models) {
    const Use use = model->parameters[parameter_of(*model, call, argument)].use;
    agreed = agreed.value_or(use) == use ? use : Use::Unknown;
  }
  return *agreed;
}

Value plain_result(Engine& engine, const ModelCall& bound) {
  if (bound.model.type == "Tensor") return new_tensor(engine, metadata_of(engine, bound));
  return engine.values.unknown(engine.values.name(bound.model.type));
}

Value run_model(Engine& engine, std::span<const Model* const> models, const ModelCall& bound) {
  const Model& model = bound.model;
  const Call& call = bound.call;
  Value output = nullptr;
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const Value given = call.arguments[argument].value;
    const std::size_t at = parameter_of(model, call, argument);
    const Use use = use_of(models, call, argument);
    if (use == Use::Unknown) escape(engine, given, call.event(Event::Kind::UnknownArgument));
    if (use == Use::Reads && !is_operand(model, at)) read(engine, given, call);
    if (use == Use::Writes) write(engine, given, call);
    // ATen resizes an output, but not what it changes in place.
    if (use == Use::Writes && engine.values.keeps_numbers && model.parameters[at].name != "input")
      report_all(engine, Effect::Kind::HandOver, given, {});
    if (use == Use::Writes && model.parameters[at].is_keyword_only) output = given;
  }
  for (const models::Step& action : model.actions) perform(engine, bound, action);
  const auto result = [&] {
    if (const Value known = engine.values.keeps_numbers ? formula_result(engine, bound) : nullptr)
      return known;
    return model.result ? result_of(engine, bound, *model.result) : plain_result(engine, bound);
  };
  if (output == nullptr) return result();
  return engine.values.map(output, [&](Value one) { return one->is(Kind::None) ? result() : one; });
}

}  // namespace

std::size_t parameter_of(const Model& model, const Call& call, std::size_t argument) {
  const std::vector<models::Parameter>& all = model.parameters;
  const auto first = [&](const auto& test) {
    return static_cast<std::size_t>(std::ranges::find_if(all, test) - all.begin());
  };
  const std::size_t variadic = first([](const models::Parameter& one) { return one.is_variadic; });
  const std::string_view keyword = call.arguments[argument].keyword;
  if (keyword.empty()) {
    const std::size_t at = std::min(argument, variadic);
    return at < all.size() && !all[at].is_keyword_only ? at : all.size();
  }
  const std::size_t named =
      first([&](const models::Parameter& one) { return one.name == keyword; });
  return named < all.size() || !model.takes_any_keyword ? named : variadic;
}

Value default_of(Values& values, const models::Parameter& parameter) {
  const std::string_view text =
      parameter.default_text ? *parameter.default_text : std::string_view();
  if (text == "None") return values.none();
  if (text == "True" || text == "False")
    return values.flag(text == "True" ? Condition::Always : Condition::Never);
  std::int64_t number = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return is_number ? values.integer(number) : nullptr;
}

std::string_view type_name(Engine& engine, Value value) {
  value = value->is(Kind::Choice) ? value->entries[0].value : value;
  if (value->type != Name::Empty) return engine.values.text(value->type);
  if (value->is(Kind::String)) return "str";
  if (value->is(Kind::Address) && !engine.is_python()) return "pointer";
  if (!value->is_scalar) return kind_name(value);
  // A library's object may come from a constant or a call that has a model.
  const Value forced = force(engine, value);
  if (!forced->is(Kind::Global)) return engine.values.text(forced->type);
  for (const std::string& name : resolve(engine, forced).externals) {
    const models::Overloads models = engine.environment.models.attribute(name);
    if (!models.empty()) return models[0]->type;
  }
  return {};
}

Call ModelCall::operands(Engine& engine, const models::Step& step) const {
  Call all = call.nested(call.name);
  all.has_braces = call.has_braces;
  all.is_statement = call.is_statement;
  for (const models::Step::Operand& operand : step.operands) {
    const std::size_t parameter = operand.parameter;
    const std::optional<Key> position = operand.position;
    if (model.parameters[parameter].is_variadic) {
      all.arguments.insert(all.arguments.end(), rest.arguments.begin(), rest.arguments.end());
      all.is_open = call.is_open;
      continue;
    }
    Value value = arguments[parameter];
    if (value != nullptr && position) {
      value = engine.values.map(contents(engine, value), [&](Value one) {
        const Value part = one->is_sequence() ? one->find(*position) : nullptr;
        return part != nullptr ? part : engine.values.unknown();
      });
    }
    if (value == nullptr && !model.parameters[parameter].default_text)
      value = engine.values.unknown();
    all.arguments.push_back({value});
  }
  return all;
}

Value call_model(Engine& engine, models::Overloads overloads, const Call& given) {
  const bool takes_template = overloads[0]->takes_template && !given.templates.empty();
  const std::optional<Call> longer =
      takes_template ? std::optional(given.with_first(given.templates[0].value)) : std::nullopt;
  const Call& call = longer ? *longer : given;
  support::ShortList<const Model*, 4> best;
  int best_fit = 0;
  for (const Model* model : overloads) {
    const int fit = fit_of(engine, *model, call);
    if (fit > best_fit) best.clear();
    if (fit >= best_fit) best.push_back(model), best_fit = fit;
  }
  if (best.empty()) return call_unknown(engine, call, Event::Kind::UnknownArgument);

  const Model& model = *best[0];
  ModelCall bound{model, call, overloads};
  bound.arguments.resize(model.parameters.size());
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const std::size_t at = parameter_of(model, call, argument);
    const Passed& passed = call.arguments[argument];
    model.parameters[at].is_variadic ? bound.rest.arguments.push_back(passed)
                                     : void(bound.arguments[at] = passed.value);
  }
  for (std::size_t at = 0; at < model.parameters.size(); ++at) {
    if (bound.arguments[at] == nullptr)
      bound.arguments[at] =
          call.is_open ? engine.values.unknown() : default_of(engine.values, model.parameters[at]);
  }
  if (!model.when) return run_model(engine, best, bound);
  const Value flag = bound.arguments[*model.when];
  return engine.branch(
      flag != nullptr ? test(engine, load(engine, flag)) : engine.values.arbitrary(),
      [&] { return run_model(engine, best, bound); }, [&] { return plain_result(engine, bound); });
}

}  // namespace schemacheck::analysis

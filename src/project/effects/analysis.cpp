#include "project/effects/analysis.hpp"

#include <algorithm>
#include <string>

#include "project/effects/interpreter.hpp"
#include "project/effects/survey.hpp"

namespace schemacheck::project::effects {
namespace {

using Convention = extract::Binding::Convention;

bool runs_on_data(const extract::Binding& binding) {
  return binding.role == extract::Binding::Role::Kernel && binding.key.name != "Meta" &&
         binding.key.name != "meta";
}

Value value_of(Argument argument, std::size_t position) {
  const TypeKind kind = argument.type().kind();
  if (!holds_tensors(argument.type())) {
    return {.known =
                kind == TypeKind::Int || kind == TypeKind::SymInt ? Known::Number : Known::Nothing};
  }
  Atom atom{.argument = static_cast<std::uint16_t>(position)};
  std::size_t lists = 0;
  for (Type type = argument.type(); type.kind() != TypeKind::Tensor;
       type = type.elements().front()) {
    if (type.kind() == TypeKind::List && lists < atom.path.size()) atom.path[lists++] = any_element;
  }
  return {{atom},
          kind == TypeKind::Tensor ? Known::Tensor
          : kind == TypeKind::List ? Known::Container
                                   : Known::Nothing};
}

/// How the dispatcher calls the kernel. Empty if the kernel cannot take that.
std::optional<Call> dispatch(const Schema& schema, const Function& kernel, bool is_boxed,
                             Interpreter& interpreter) {
  const bool is_python = kernel.language == support::Language::Python;
  Call call{.where = kernel.where, .name = kernel.name};
  for (const Argument argument : schema.arguments()) {
    const bool is_named = is_python && argument.is_kwarg_only();
    call.arguments.push_back({.value = value_of(argument, call.arguments.size()),
                              .keyword = is_named ? argument.name() : std::string_view()});
  }
  if (!kernel.parameters.empty() &&
      kernel.parameters[0].type.spelling.find("StableIValue") != std::string::npos) {
    Value stack;  // of a kernel that is boxed by hand
    for (std::size_t position = 0; position < call.arguments.size(); ++position) {
      stack.add_all(interpreter.wrap(call.arguments[position].value, position_key(position)));
    }
    call.arguments = {{stack}};
    return call;
  }
  if (is_boxed) return std::nullopt;
  const bool takes_keys =
      !kernel.parameters.empty() && kernel.parameters[0].type.spelling.ends_with("DispatchKeySet");
  if (takes_keys || kernel.is_method) call = call.with_first({});
  if (!is_python && kernel.parameters.size() != call.arguments.size()) return std::nullopt;
  return call;
}

void name_after(const Function& kernel, const Schema& schema, Ledger& ledger) {
  const std::size_t count = std::min(schema.arguments().size(), kernel.parameters.size());
  const auto parameters = std::span(kernel.parameters).last(count);
  for (std::size_t argument = 0; argument < count; ++argument) {
    if (!parameters[argument].name.empty()) ledger.rename(argument, parameters[argument].name);
  }
}

void add_aliases(const Value& returned, const Schema& schema, const Ledger& ledger,
                 Effects& effects) {
  for (const Atom& atom : returned.atoms) {
    if (atom.form != Form::Tensor || !atom.is_certain()) continue;
    const std::size_t count = schema.returns().size();
    if (count != 1 && (!is_position(atom.path[0]) || position_of(atom.path[0]) >= count)) continue;
    const std::size_t result = count == 1 ? 0 : position_of(atom.path[0]);
    const bool is_new = std::ranges::none_of(effects.aliases, [&](const Effects::Alias& alias) {
      return alias.result == result && alias.argument == atom.argument;
    });
    if (is_new) effects.aliases.push_back({result, atom.argument, ledger.trail_of(atom)});
  }
}

}  // namespace

Effects Analysis::of(const Operator& op) const {
  const Schema& schema = *op.schema;
  Effects effects{.arguments = std::vector<Effects::OfArgument>(schema.arguments().size()),
                  .aliases = {}};
  if (schema.arguments().size() >= max_positions) return effects;
  Ledger ledger(schema);
  Interpreter interpreter(callees_, lookups_, ledger);
  std::vector<const Function*> kernels;
  for (const Binding* binding : op.bindings) {
    if (!runs_on_data(*binding->fact)) continue;
    const std::size_t seen = kernels.size();
    for (const Function* kernel : (*binding)->functions) {
      const std::optional<Call> call =
          dispatch(schema, *kernel, (*binding)->convention == Convention::Stack, interpreter);
      if (!call || !kernel->is_definition) continue;
      kernels.push_back(kernel);
      if (op.origin() == extract::Origin::Kernel) name_after(*kernel, schema, ledger);
      add_aliases(interpreter.run(*kernel, *call), schema, ledger, effects);
    }
    if (kernels.size() == seen || (*binding)->convention == Convention::Adapted) ledger.lose_all();
  }
  if (kernels.empty()) return effects;
  for (std::size_t argument = 0; argument < effects.arguments.size(); ++argument) {
    effects.arguments[argument] = ledger.verdict(argument);
  }
  effects.uses_only_aten = !ledger.has_lost_any() && uses_only_aten(kernels);
  effects.acts_outside = schema.returns().empty() && !schema.is_mutable() && acts_outside(kernels);
  return effects;
}

}  // namespace schemacheck::project::effects

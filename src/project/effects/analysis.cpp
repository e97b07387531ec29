#include "project/effects/analysis.hpp"

#include <algorithm>
#include <string>

#include "project/effects/interpreter.hpp"
#include "project/effects/survey.hpp"

namespace schemacheck::project::effects {
namespace {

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
  return Value::of(atom, kind == TypeKind::Tensor ? Known::Tensor
                         : kind == TypeKind::List ? Known::Container
                                                  : Known::Nothing);
}

/// Whether a kernel may be one that `torch.compile` traces through.
bool may_be_composite(const Binding* binding) {
  const std::string& key = (*binding)->key.name;
  return (*binding)->role == registration::Binding::Role::Kernel &&
         (key.empty() || key == "CatchAll" || key == "CompositeImplicitAutograd");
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
  if (returned.has_direct(Form::Instance)) return;  // which converts in ways that are not followed
  for (const Atom& atom : returned.atoms()) {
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
  Interpreter interpreter(callees_, ledger);
  std::vector<Value> arguments;
  for (const Argument argument : schema.arguments())
    arguments.push_back(value_of(argument, arguments.size()));
  const auto [ran, is_whole] = interpreter.run(op, arguments);
  if (!is_whole) ledger.lose_all();
  std::vector<const Function*> kernels;
  for (const auto& [kernel, result] : ran) {
    kernels.push_back(kernel);
    if (op.origin() == registration::Origin::Kernel) name_after(*kernel, schema, ledger);
    add_aliases(result, schema, ledger, effects);
  }
  if (kernels.empty()) return effects;
  for (std::size_t argument = 0; argument < effects.arguments.size(); ++argument) {
    effects.arguments[argument] = ledger.verdict(argument);
  }
  effects.uses_only_aten = std::ranges::any_of(op.bindings, may_be_composite) &&
                           !ledger.has_lost_any() && uses_only_aten(kernels);
  effects.acts_outside = schema.returns().empty() && !schema.is_mutable() && acts_outside(kernels);
  return effects;
}

}  // namespace schemacheck::project::effects

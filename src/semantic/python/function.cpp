#include "semantic/python/function.hpp"

#include <algorithm>

#include "semantic/python/decorators.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

Parameter::Kind parameter_kind(syntax::python::Passing passing) {
  using syntax::python::Passing;
  switch (passing) {
    case Passing::PositionalOnly: return Parameter::Kind::PositionalOnly;
    case Passing::Positional: return Parameter::Kind::Positional;
    case Passing::KeywordOnly: return Parameter::Kind::KeywordOnly;
    case Passing::Rest: return Parameter::Kind::Rest;
    case Passing::KeywordRest: break;
  }
  return Parameter::Kind::KeywordRest;
}

void add_integers(Syntax node, std::vector<std::int64_t>& all) {
  const bool is_negative = node.is(Kind::Unary) && node.op() == syntax::python::Op::Subtract;
  if (const auto number = syntax::python::integer_value(is_negative ? node.value() : node))
    all.push_back(is_negative ? -*number : *number);
  if (!is_any(node, {Kind::List, Kind::Tuple})) return;
  for (const Syntax element : node.children()) add_integers(element, all);
}

}  // namespace

Function::Function(const Modules& modules, const Module& module, Syntax node,
                   bool ignores_decorators)
    : modules_(modules), module_(module), node_(node) {
  const auto type_of = [&](Syntax hint) {
    return DeclaredType{.spelling = std::string(hint.text()), .where = module.locate(hint)};
  };
  language = support::Language::Python;
  parameters_where = module.locate(node.parameter_list());
  for (const Syntax parameter : node.parameters()) {
    parameters.push_back({.name = std::string(parameter.name().text()),
                          .where = module.locate(parameter.name()),
                          .kind = parameter_kind(parameter.passing()),
                          .has_default = static_cast<bool>(parameter.default_value()),
                          .type = type_of(parameter.hint())});
  }
  if (node.is(Kind::Lambda)) {
    name = "lambda";
    where = {module.file(), {node.span().begin, parameters_where.span.begin}};
    return;
  }
  name = node.name().text();
  where = module.locate(node.name());
  result = type_of(node.hint());
  is_method = module.scope_around(node).owner().is(Kind::Class) && !is_staticmethod(node);
  if (ignores_decorators) return;
  for (const Syntax decorator : node.decorators()) {
    for (const Syntax one :
         decorator.is(Kind::Call) ? decorator.arguments() : syntax::python::Nodes()) {
      if (one.is(Kind::Keyword) && one.name().text() == "out_idx")
        add_integers(one.value(), allocated);
    }
  }
  takes_pointers = std::ranges::any_of(
      node.decorators(), [&](Syntax one) { return is_triton_jit(modules, module, one); });
  // What stands above `triton.jit` tunes the launch, and leaves the tensors alone.
  is_disguised = !takes_pointers && !std::ranges::all_of(node.decorators(), [&](Syntax one) {
    return keeps_signature(modules, module, one);
  });
}

}  // namespace schemacheck::semantic::python

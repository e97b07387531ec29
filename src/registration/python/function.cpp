#include "registration/python/function.hpp"

#include <algorithm>

#include "registration/body.hpp"
#include "registration/python/decorators.hpp"
#include "registration/python/lowering.hpp"
#include "registration/python/returned.hpp"
#include "registration/python/walk.hpp"

namespace schemacheck::registration::python {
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

class PythonFunction final : public Function {
 public:
  PythonFunction(const Modules& modules, const Module& module, Syntax definition)
      : modules_(modules),
        module_(module),
        definition_(definition),
        body_(modules.snapshot().clock(), [this] { return lower(modules_, module_, definition_); }),
        returned_(modules.snapshot().clock(), [this] {
          return std::make_unique<const std::vector<Returned>>(
              find_returned(modules_, module_, definition_));
        }) {
    language = support::Language::Python;
    parameters_where = module.locate(parameters_of(definition));
    for (const Syntax parameter : parameters_of(definition).children()) {
      parameters.push_back({.name = std::string(parameter[0].text()),
                            .where = module.locate(parameter[0]),
                            .kind = parameter_kind(parameter.passing()),
                            .has_default = static_cast<bool>(parameter[2]),
                            .type = hint(parameter[1])});
    }
    if (definition.is(Kind::Def)) {
      describe_def();
    } else {
      name = "lambda";
      where = {module.file(), {definition.span().begin, parameters_where.span.begin}};
    }
  }

  [[nodiscard]] const Body* body() const override { return body_.get().get(); }
  [[nodiscard]] std::vector<Returned> returned() const override { return *returned_.get(); }

 private:
  [[nodiscard]] DeclaredType hint(Syntax node) const {
    return {.spelling = std::string(node.text()), .where = module_.locate(node)};
  }

  void describe_def() {
    name = definition_[0].text();
    where = module_.locate(definition_[0]);
    result = hint(definition_[3]);
    is_method =
        module_.scope_around(definition_).owner().is(Kind::Class) && !is_staticmethod(definition_);
    const auto decorators = decorators_of(definition_);
    takes_pointers = std::ranges::any_of(
        decorators, [&](Syntax one) { return is_triton_jit(modules_, module_, one); });
    // What stands above `triton.jit` tunes the launch, and leaves the tensors alone.
    is_disguised = !takes_pointers && !std::ranges::all_of(decorators, [&](Syntax one) {
      return keeps_signature(modules_, module_, one);
    });
  }

  const Modules& modules_;
  const Module& module_;
  Syntax definition_;
  support::Derived<std::unique_ptr<const Body>> body_;
  support::Derived<std::unique_ptr<const std::vector<Returned>>> returned_;
};

}  // namespace

std::unique_ptr<const Function> make_function(const Modules& modules, const Module& module,
                                              Syntax definition) {
  return std::make_unique<PythonFunction>(modules, module, definition);
}

}  // namespace schemacheck::registration::python

#include "ir/body.hpp"

#include "ir/cpp/lower.hpp"
#include "ir/python/lower.hpp"

namespace schemacheck::ir {

Body::Body(const support::Clock& clock, support::Language its_language)
    : language(its_language),
      targets_(clock, [this](std::int64_t global) { return find_target(global); }),
      methods_(clock, [this](const MethodName& method) {
        return method.is_type ? find_member(method.type, method.name)
                              : Target{find_methods(method.type, method.name)};
      }) {}

const Body* body_of(const support::Clock& clock, const semantic::Function& function) {
  using Lowered = support::Derived<std::unique_ptr<const Body>>;
  if (!function.is_definition) return nullptr;
  std::call_once(function.lowering, [&] {
    function.lowered = std::make_shared<const Lowered>(clock, [&clock, &function] {
      if (function.language == support::Language::Python)
        return python::lower(static_cast<const semantic::python::Function&>(function));
      return cpp::lower(clock, static_cast<const semantic::cpp::Function&>(function));
    });
  });
  return static_cast<const Lowered*>(function.lowered.get())->get().get();
}

}  // namespace schemacheck::ir

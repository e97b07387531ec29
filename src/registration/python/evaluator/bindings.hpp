#pragma once

#include <optional>

#include "registration/python/evaluator/definitions.hpp"

namespace schemacheck::registration::python::evaluator {

/// What a call that binds a function is given.
struct BindCall {
  std::optional<OperatorName> op;
  Binding::Role role = Binding::Role::Kernel;
  Argument function{};
  /// One key or several. Absent, `None` or empty for all devices.
  Argument keys{};
  DispatchKey::Kind key_kind = DispatchKey::Kind::Key;
  bool is_adapted = false;  // the function gets other arguments than the operator's
  bool is_part_of_definition = false;
  bool may_override = false;
  Argument setup_context{};
};

/// Turns the values that are bound to operators into functions and dispatch keys.
class Bindings {
 public:
  Bindings(Heap& heap, Recorder& recorder, const Definitions& definitions)
      : heap_(heap), recorder_(recorder), definitions_(definitions) {}

  void bind(const BindCall& call);

 private:
  std::vector<DispatchKey> read_keys(const BindCall& call);
  void add_function(Value function, const Closure* described, Binding& binding);
  Value forwarded_by(const Closure& wrapper, const Closure* described);

  Heap& heap_;
  Recorder& recorder_;
  const Definitions& definitions_;
};

}  // namespace schemacheck::registration::python::evaluator

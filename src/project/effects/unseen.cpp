#include <algorithm>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {

Value Interpreter::call_unseen(const Call& call) {
  if (launch_handed(call)) return {};
  Value all;
  for (const Passed& passed : call.arguments) {
    if (!run_handed(passed.value, call)) all.add_all(passed.value);
  }
  const bool has_const =
      all.has([](const Atom& atom) { return atom.is(Form::Pointer) && atom.is_const; });
  // Libraries take single numbers by value.
  const bool takes_values = call.name.starts_with("__") || call.name.starts_with("std::") ||
                            call.name.starts_with("sycl::") || call.name.starts_with("c10::");
  const Value handed = all.select([&](Atom& atom) {
    atom.is_singled_out |= has_const && atom.is_direct();
    return !takes_values || !atom.is_place();
  });
  ledger_.hand_over(handed, call.event(Event::Kind::Lost));
  return {};
}

/// Code that is given a function and then arguments is taken to call the one with the others.
bool Interpreter::launch_handed(const Call& call) {
  for (std::size_t position = 0; position + 1 < call.arguments.size(); ++position) {
    const Value& handed = call.arguments[position].value;
    if (matters(handed)) return false;
    bool has_launched = false;
    for (const Atom& atom : handed.atoms()) {
      if (!atom.is(Form::Named) || look_up(atom).target->is_class) continue;
      for (const Function* function : look_up(atom).target->functions) {
        // What stands between them configures the launch.
        const std::size_t following = call.arguments.size() - position - 1;
        const std::size_t count = function->parameters.size();
        const bool is_python = function->language == support::Language::Python;
        if (count > following ? !call.is_open && !is_python : is_python && count < following)
          continue;
        Call launch = call.without_first(position + 1 + (following - std::min(count, following)));
        launch.name = function->name;
        enter(*function, launch);
        has_launched = true;
      }
    }
    if (has_launched) return !frame().is_python();
  }
  return false;
}

void Interpreter::launch_from_array(const Call& call) {
  Call launch{.where = call.where, .name = call.name, .is_open = true};
  Value kernel;
  for (const Passed& passed : call.arguments) {
    if (kernel.is_empty() && passed.value.has_direct(Form::Named)) kernel = passed.value;
    for (Atom atom : passed.value.atoms()) {
      if (!is_position(atom.path[0])) {
        ledger_.lose(Value::of(atom));
        continue;
      }
      const std::size_t position = position_of(atom.path[0]);
      atom.step_in();
      if (atom.path[0] == any_element) atom.step_in();
      launch.arguments.resize(std::max(launch.arguments.size(), position + 1));
      launch.arguments[position].value.add(atom);
    }
  }
  invoke(kernel, launch);
}

/// A lambda or a functor that unseen code receives may run. Says whether the value is a functor,
/// since nothing else is then done with it.
bool Interpreter::run_handed(const Value& value, const Call& call) {
  const Call bare{.where = call.where,
                  .name = frame().is_python() ? "__call__" : "operator()",
                  .is_open = true};
  if (!running_->is_reachable) return false;
  for (const Atom& atom : value.atoms()) {
    if (atom.form == Form::Lambda) perhaps([&] { enter_lambda(atom, bare); });
  }
  return value.has_direct(Form::Instance) && matters(value) && call_own_method({value}, bare);
}

}  // namespace schemacheck::project::effects

#pragma once

#include "registration/python/evaluator/parts.hpp"

namespace schemacheck::registration::python::evaluator {

/// Gives a meaning to the calls that leave the project's own code.
class ExternalCalls {
 public:
  virtual ~ExternalCalls() = default;

  /// Null if the call is none that it knows.
  virtual Value call(Value callee, const Arguments& arguments) = 0;
  /// The code spells an attribute or an import, or a call with its keywords.
  virtual void note_look_up(Value found, Location where) = 0;
  virtual void note_call(Value callee, const Module& module, Syntax call) = 0;
  /// A decorator that registers stands after a `return`.
  virtual void note_unreachable(Location where) = 0;
  /// Code that may register was left undone, since it is malformed or past a limit.
  virtual void give_up(Location where, std::string_view reason) = 0;
};

/// Runs one file over abstract values. The files that it imports are run only as far as their
/// values are needed, and silently: what they register is theirs.
struct Interpreter {
  [[nodiscard]] bool is_silent() const { return is_muted || expects_error; }
  /// The function that is running, if any.
  [[nodiscard]] const Closure* function() const { return as<Closure>(frame.function); }

  const Module& root;
  Heap& heap;
  ExternalCalls& external_calls;
  Paths paths{heap};
  Frame frame{};
  bool is_muted = false;  // what is registered now is another file's
  bool expects_error = false;

  Scopes scopes{*this};
  Objects objects{*this};
  Expressions expressions{*this};
  ArgumentBinder binder{*this};
  Calls calls{*this};
  StandardLibrary standard{*this};
  Statements statements{*this};
};

}  // namespace schemacheck::registration::python::evaluator

#pragma once

#include <string_view>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/recorder.hpp"

namespace schemacheck::registration::python::evaluator {

/// Reports the functions, keywords and tags of PyTorch that a supported release lacks.
class ApiUses {
 public:
  ApiUses(const Interpreter& interpreter, Recorder& recorder, TorchRange torch)
      : interpreter_(interpreter), recorder_(recorder), torch_(torch) {}

  void note_look_up(Value found, Location where);
  void note_call(Value callee, const Module& module, Syntax call);

 private:
  void check_api_name(std::string_view name, Location where);

  const Interpreter& interpreter_;
  Recorder& recorder_;
  TorchRange torch_;
};

}  // namespace schemacheck::registration::python::evaluator

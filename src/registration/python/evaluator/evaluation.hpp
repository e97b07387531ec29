#pragma once

#include <map>
#include <set>
#include <string>

#include "registration/python/evaluator/recorder.hpp"
#include "registration/reader.hpp"

namespace schemacheck::registration::python::evaluator {

/// The globals that are operators, as the result of `custom_op` is one.
using OperatorObjects = std::map<std::string, OperatorName, std::less<>>;

/// What running one file shows. It asks for no other file's `Evaluation`.
struct Evaluation {
  Recorded recorded;
  std::set<FunctionId> followed;
  /// The globals through which another file may register.
  Names exports;
  OperatorObjects operators;
};

/// `words` name what registers in the files that it imports.
Evaluation evaluate_file(const Modules& modules, FileId file, const Options& options,
                         const Names& words);

}  // namespace schemacheck::registration::python::evaluator

#pragma once

#include <memory>
#include <vector>

#include "registration/binding.hpp"
#include "registration/definition.hpp"
#include "registration/library.hpp"
#include "registration/uses.hpp"

namespace schemacheck::registration {

/// What one file registers and calls. A place in it may lie in another file, such as an included
/// one or a wrapper's.
struct Facts {
  std::vector<Definition> definitions;
  std::vector<Skipped> skipped;
  /// Operators that a code generator adds, as `autogen` asks, and of which only the name is known.
  std::vector<OperatorName> generated;
  std::vector<Refusal> refusals;
  /// Registering code whose exception is caught, or is expected by a test.
  std::vector<Location> caught;
  std::vector<Library> libraries;
  std::vector<Binding> bindings;
  std::vector<Export> exports;
  std::vector<OperatorUse> uses;
  std::vector<AutogradFunction> autograd_functions;
  std::vector<AutogradApply> autograd_applies;
  /// The file's own comments that contain `schemacheck:`.
  std::vector<Span> directive_comments;
  /// The functions that the bindings name and that nothing else owns, such as lambdas.
  std::vector<std::shared_ptr<const Function>> own_functions;
};

}  // namespace schemacheck::registration

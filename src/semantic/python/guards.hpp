#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "semantic/python/modules.hpp"
#include "semantic/python/probes.hpp"

namespace schemacheck::semantic::python {

/// What the code around an expression says of it.
class Guards {
 public:
  Guards(const Modules& modules, const Module& module, const Probes& probes)
      : modules_(modules), module_(module), probes_(probes) {}

  /// It runs only after a test for an operator.
  bool is_guarded(Path path);
  /// Its failure may be meant, or be handled.
  bool may_raise(Path path);
  bool is_scripted(Path path);

 private:
  /// What the decorators of a `Def` or a `Class`, or the items of a `With`, say.
  struct Head {
    bool has_probe = false;
    bool expects_error = false;
    bool scripts = false;
  };

  Head head_of(Syntax node);
  std::uint32_t guarded_from(Syntax node);
  bool tests_errors(Syntax function);

  const Modules& modules_;
  const Module& module_;
  const Probes& probes_;
  std::unordered_map<std::uint32_t, std::uint32_t> guarded_from_;  // by the id of a node
  std::unordered_map<std::uint32_t, Head> heads_;
  std::unordered_map<std::uint32_t, bool> tests_errors_;
};

/// Finds the code that catches or expects an exception from a registration.
class Catchers {
 public:
  /// If an exception at the end of the path is caught, the code whose errors that excuses: the end
  /// of the path, or all of a test that expects an error.
  std::optional<Span> around(Path path);

 private:
  std::unordered_map<const void*, bool> tests_errors_;
};

/// Whether there is a `return`, `raise`, `continue` or a skip somewhere in the statement.
bool may_leave(Syntax statement);

/// Whether a `Try` lets every exception through but those of a failed import.
bool catches_only_imports(Syntax statement);

/// Whether a `Try` may find out what the release of PyTorch has.
bool tries_torch(Syntax statement);

/// Whether a condition inside its function decides if the end of the path runs.
bool is_conditional(Path path);

/// What a condition asks, as far as its names resolve. This only ever silences a finding.
struct Question {
  bool is_guard = false;          // whether an attribute or an operator is there
  bool is_about_release = false;  // of PyTorch
  bool is_about_typing = false;
};

Question question_of(const Modules& modules, const Module& module, Syntax condition);

/// What `assertRaises` and its kin, as a call or a decorator, say of an error in their code.
enum class Expectation : std::uint8_t { None, Tolerated, Required };

/// A guess from the last name, since the classes of tests are mostly external.
Expectation guess_expectation(Syntax node);

}  // namespace schemacheck::semantic::python

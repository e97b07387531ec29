#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "registration/facts.hpp"
#include "registration/python/evaluator/interpreter.hpp"
#include "semantic/python/release_guards.hpp"

namespace schemacheck::registration::python::evaluator {

/// What running a file registers.
struct Recorded {
  Facts sure;
  /// What a function leaves open when it is run with unknown arguments. It counts only if no caller
  /// of that function is followed.
  std::map<FunctionId, Facts> open;
};

/// Gives each fact its statement and its branches, and keeps it once.
class Recorder {
 public:
  explicit Recorder(Interpreter& interpreter)
      : interpreter_(interpreter), release_guards_(interpreter.heap.modules) {}

  /// `library` may be null.
  void add(Definition definition, const LibraryObject* library);
  void add(Binding binding);
  void add(Skipped skipped);
  void add(Refusal refusal);
  void add(const LibraryObject& library);
  void keep(std::shared_ptr<const Function> function);
  /// Something was registered of which too little is known for a fact.
  void note_unknown() { ++attempts_; }
  /// What is defined from now on does not clash with what was.
  void note_destruction() { era = interpreter_.paths.fresh_branch(); }

  /// The innermost running call of the file that holds `part`, or else the innermost.
  [[nodiscard]] Location statement(Location part = {}) const;
  /// Of the place, and of the calls that lead to it. It is not worked out for silent code.
  torch::ReleaseGuard release_guard(Location place);
  /// The code whose errors are excused, if an exception from the running call is caught.
  std::optional<Location> catcher();

  /// Grows with each registration, kept or not.
  [[nodiscard]] std::size_t attempts() const { return attempts_; }
  [[nodiscard]] bool is_empty() const { return keys_.empty(); }
  /// Of the definitions, bindings and refusals that hold whoever calls.
  [[nodiscard]] std::size_t sure_count() const {
    const Facts& sure = recorded.sure;
    return sure.definitions.size() + sure.bindings.size() + sure.refusals.size();
  }

  Recorded recorded;
  /// The function that is being run with unknown arguments.
  std::optional<FunctionId> speculated;
  /// The time since a library was last destroyed.
  Branch era{};

 private:
  /// Null if the fact is not to be kept.
  Facts* place_for(std::string key, bool is_whole);
  [[nodiscard]] Branches branches(Branch lifetime) const;

  void note_if_caught(std::initializer_list<Location> places);

  Interpreter& interpreter_;
  semantic::python::ReleaseGuards release_guards_;
  semantic::python::Catchers catchers_;
  std::set<std::string> keys_;
  std::map<std::string, Branches> custom_ops_;
  std::size_t attempts_ = 0;
};

}  // namespace schemacheck::registration::python::evaluator

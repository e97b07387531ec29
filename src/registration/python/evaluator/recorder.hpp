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
  /// The incomplete facts that a function gives when it is run with unknown arguments. They count
  /// only if no caller of that function is followed.
  std::map<FunctionId, Facts> open;
};

/// Records each fact once, with its statement and the conditions around it.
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
  /// Counts a registration of which too little is known to record a fact.
  void note_unknown() { ++attempts_; }
  /// Starts a new epoch after a library is destroyed, so that later definitions do not clash with
  /// earlier ones.
  void note_destruction() { epoch = interpreter_.paths.fresh_branch(); }

  /// The innermost running call of the file that holds `part`, or else the innermost.
  [[nodiscard]] Location statement(Location part = {}) const;
  /// The releases that can reach the place through the running calls. It is not worked out for
  /// silent code.
  torch::ReleaseGuard release_guard(Location place);
  /// The code whose errors are excused, if an exception from the running call is caught.
  std::optional<Location> catcher();

  /// Grows with each registration, kept or not.
  [[nodiscard]] std::size_t attempts() const { return attempts_; }
  [[nodiscard]] bool is_empty() const { return keys_.empty(); }
  /// Counts the definitions, bindings and refusals that do not depend on an unknown caller.
  [[nodiscard]] std::size_t sure_count() const {
    const Facts& sure = recorded.sure;
    return sure.definitions.size() + sure.bindings.size() + sure.refusals.size();
  }

  Recorded recorded;
  /// The function that is being run with unknown arguments.
  std::optional<FunctionId> speculated;
  /// A made-up condition, which is replaced whenever a library is destroyed.
  Branch epoch{};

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

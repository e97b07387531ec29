#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "registration/python/evaluator/heap.hpp"
#include "semantic/python/guards.hpp"

namespace schemacheck::registration::python::evaluator {

/// How a statement ends.
enum class Flow : std::uint8_t { Next, Return, Break, Continue, Raise };

using semantic::python::Question;

/// An unknown condition. What it asks is resolved only if something is registered under it.
struct Condition {
  const Module* module = nullptr;  // null if no expression spells it
  Syntax test{};
  bool is_guard = false;  // whether something works, as with `try`
};

/// Runs each arm of an unknown condition from the same variables, and merges what they assign.
class Paths {
 public:
  struct Open {
    Branch branch;
    Condition condition;
  };
  struct Write {
    Variables* scope;
    std::string_view name;
    Value value;
  };
  /// The conditions around the running code. Each import starts with none.
  struct State {
    std::vector<Open> open{};
    std::vector<Write> undo{};  // with the values from before
    std::size_t forks = 0;
    std::size_t exits = 0;  // how many `return`, `break` and `continue` have run
  };

  explicit Paths(Heap& heap) : heap_(heap) {}

  void assign(Variables& scope, std::string_view name, Value value);
  /// Runs each arm. If some arm leaves early, the code after the fork stays under the condition
  /// until `close` is called. `locals` are those of the running function.
  Flow fork(std::size_t arms, Condition condition, const Variables* locals,
            const std::function<Flow(std::size_t arm)>& run);
  /// Ends the conditions past the first `count`.
  void close(std::size_t count);

  Branch fresh_branch() { return {++conditionals_, 0}; }
  [[nodiscard]] bool is_under(bool Question::*kind);
  Question question_of(Condition condition);

  State state;

 private:
  struct Arm {
    Flow flow;
    std::vector<Write> writes;
  };

  void open(Branch branch, Condition condition);
  std::vector<Write> roll_back(std::size_t kept);
  void join_writes(const std::vector<Arm>& arms, const Variables* locals);

  Heap& heap_;
  std::unordered_map<const void*, Question> questions_;
  std::uint32_t conditionals_ = 0;
};

}  // namespace schemacheck::registration::python::evaluator

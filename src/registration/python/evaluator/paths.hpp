#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "registration/python/evaluator/heap.hpp"

namespace schemacheck::registration::python::evaluator {

/// How a statement ends.
enum class Flow : std::uint8_t { Next, Return, Break, Continue, Raise };

/// What an unknown condition asks.
struct Question {
  bool is_guard = false;  // whether something exists or works, as with `hasattr` and `try`
  bool is_about_version = false;
};

/// Runs each arm of an unknown condition from the same variables, and merges what they assign.
class Paths {
 public:
  struct Open {
    Branch branch;
    Question question;
  };
  struct Write {
    Variables* scope;
    std::string_view name;
    Value value;
  };
  /// Of the code that is running. An import starts afresh.
  struct State {
    std::vector<Open> open{};
    std::vector<Write> undo{};  // with the values from before
    std::size_t forks = 0;
    std::size_t exits = 0;  // how many `return`, `break` and `continue` have run
  };

  explicit Paths(Heap& heap) : heap_(heap) {}

  void assign(Variables& scope, std::string_view name, Value value);
  /// If only some arms go on, what follows is under the condition until `close` is called.
  /// `locals` are those of the running function.
  Flow fork(std::size_t arms, Question question, const Variables* locals,
            const std::function<Flow(std::size_t arm)>& run);
  /// Ends the conditions past the first `count`.
  void close(std::size_t count);

  Branch fresh_branch() { return {++conditionals_, 0}; }
  [[nodiscard]] bool is_under(bool Question::*kind) const;

  State state;

 private:
  struct Arm {
    Flow flow;
    std::vector<Write> writes;
  };

  void open(Branch branch, Question question);
  std::vector<Write> take_back(std::size_t kept);
  void merge_writes(const std::vector<Arm>& arms, const Variables* locals);

  Heap& heap_;
  std::uint32_t conditionals_ = 0;
};

}  // namespace schemacheck::registration::python::evaluator

#pragma once

#include <algorithm>
#include <cstddef>

namespace schemacheck::registration::python::evaluator {

/// The steps for one file and all that it imports. A step is a node, an item, or a few bytes.
inline constexpr std::size_t max_steps = 1'000'000;
/// The steps for one top-level statement, or for one function that nobody calls.
inline constexpr std::size_t max_statement_steps = 200'000;
/// The steps between two registrations in a file that uses another file's wrapper, besides one for
/// each node. Such a wrapper may lead into a whole compiler, and hundreds of files may use it.
inline constexpr std::size_t max_idle_steps = 50'000;
/// The steps for a call or a loop that registers nothing.
inline constexpr std::size_t max_side_steps = 5'000;
inline constexpr std::size_t bytes_per_step = 8;
/// The combined depth of expressions, statements, calls and imports.
inline constexpr std::size_t max_nesting = 300;

/// Bounds the time, the memory and the stack of an evaluation. Past a limit, values are unknown.
class Budget {
 public:
  /// False if there are not that many steps left.
  bool spend(std::size_t steps = 1) {
    if (is_spent() || steps > limit_ - spent_) {
      spent_ = std::max(spent_, limit_);
      ++failures_;
      return false;
    }
    spent_ += steps;
    return true;
  }
  [[nodiscard]] bool is_spent() const { return spent_ >= limit_ || has_stalled(); }
  /// Allows that many steps from now, and again after each `note_progress`.
  void expect_progress(std::size_t steps) {
    idle_steps_ = steps;
    note_progress();
  }
  void note_progress() { deadline_ = spent_ + idle_steps_; }
  [[nodiscard]] bool has_stalled() const { return spent_ > deadline_; }
  /// Grows whenever something is left undone.
  [[nodiscard]] std::size_t failures() const { return failures_; }

  /// Limits a piece of work to some of the remaining steps. If it uses them up, the work around it
  /// goes on.
  class Share {
   public:
    Share(Budget& budget, std::size_t steps)
        : budget_(budget), limit_(budget.limit_), failures_(budget.failures_) {
      budget.limit_ = std::min(budget.limit_, budget.spent_ + steps);
    }
    Share(const Share&) = delete;
    ~Share() {
      budget_.limit_ = limit_;
      budget_.failures_ = failures_;
    }
    [[nodiscard]] bool has_failed() const { return budget_.failures_ != failures_; }

   private:
    Budget& budget_;
    std::size_t limit_;
    std::size_t failures_;
  };

  /// Lifts the current limit for work whose result is cached, since that must not depend on who
  /// asks first.
  class Exemption {
   public:
    explicit Exemption(Budget& budget)
        : budget_(budget), left_(budget.limit_ - std::min(budget.limit_, budget.spent_)) {
      budget.limit_ = max_steps;
    }
    Exemption(const Exemption&) = delete;
    ~Exemption() { budget_.limit_ = std::min(max_steps, budget_.spent_ + left_); }

   private:
    Budget& budget_;
    std::size_t left_;
  };

  /// Spends one step and one level of nesting, and converts to false past either limit.
  class Descent {
   public:
    explicit Descent(Budget& budget)
        : budget_(budget), is_allowed_(++budget.nesting_ <= max_nesting && budget.spend()) {
      if (!is_allowed_) ++budget.failures_;
    }
    Descent(const Descent&) = delete;
    ~Descent() { --budget_.nesting_; }
    explicit operator bool() const { return is_allowed_; }

   private:
    Budget& budget_;
    bool is_allowed_;
  };

 private:
  std::size_t spent_ = 0;
  std::size_t limit_ = max_steps;
  std::size_t idle_steps_ = max_steps;
  std::size_t deadline_ = max_steps;
  std::size_t nesting_ = 0;
  std::size_t failures_ = 0;
};

/// Gives a variable another value until the end of the block.
template <typename Variable>
class Override {
 public:
  Override(Variable& variable, Variable value) : variable_(variable), outer_(std::move(variable)) {
    variable = std::move(value);
  }
  Override(const Override&) = delete;
  ~Override() { variable_ = std::move(outer_); }

 private:
  Variable& variable_;
  Variable outer_;
};

}  // namespace schemacheck::registration::python::evaluator

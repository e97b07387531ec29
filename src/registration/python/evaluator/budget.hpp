#pragma once

#include <algorithm>
#include <cstddef>

namespace schemacheck::registration::python::evaluator {

/// Steps for one file and all that it imports. A step is a node, an item, or a few bytes.
inline constexpr std::size_t max_steps = 1'000'000;
/// For one statement of a module, or one function that nobody calls.
inline constexpr std::size_t max_statement_steps = 200'000;
/// Between two registrations, and besides one for each node, in a file that uses a wrapper of
/// another. A whole compiler may lie behind that, and hundreds of files may use it.
inline constexpr std::size_t max_idle_steps = 50'000;
/// For a call or a loop that registers nothing.
inline constexpr std::size_t max_side_steps = 5'000;
inline constexpr std::size_t bytes_per_step = 8;
/// Of expressions, statements, calls and imports together.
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

  /// A part of what is left. Running out of it is no failure of the work around it.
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

  /// For work whose result is kept, and so must not depend on who asks first.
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

  /// One step, one level deeper.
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

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "analysis/values.hpp"

namespace schemacheck::analysis {

/// The variables and objects of all paths at once. Execution is predicated: a write takes effect
/// under the condition of the current path, so branches need neither copies nor joins.
class Store {
 public:
  struct Content {
    CellId cell;
    Value value;
  };
  using Contents = support::ShortList<Content, 4>;

  /// What a call has seen of the cells that were there before it, and what it has left in them.
  struct Footprint {
    Contents inputs;
    Contents outputs;
  };

  explicit Store(Values& values) : values_(values) {}

  /// Gives the first of that many new cells.
  CellId allocate(std::size_t count, Value value);
  [[nodiscard]] CellId next_cell() const { return static_cast<CellId>(cells_.size()); }
  /// Starts the life of a variable. Nothing is ever sure of one that is `is_shared`.
  void declare(CellId cell, Value value, bool is_shared = false);
  Value read(CellId cell);
  void write(CellId cell, Value value);
  /// Whether the cell holds such a value, without counting as a read.
  template <typename Test>
  [[nodiscard]] bool holds(CellId cell, const Test& test) const {
    return std::invoke(test, cells_[cell].value);
  }

  /// The condition of the calls that are running, to which `path` is relative.
  [[nodiscard]] Condition context() const { return call_.context; }

  /// Runs what follows as if it were unconditional. If `is_general`, each older cell that holds a
  /// scalar is read as a parameter.
  void begin_call(bool is_general);
  /// Undoes what the call did to older cells.
  Footprint end_call();

  /// Runs one pass of a loop, and gives the old values of the older cells that it wrote.
  template <typename Pass>
  Contents watch(const Pass& pass) {
    const std::size_t mark = changes_.size();
    const std::uint32_t outer = std::exchange(call_.pass_start, ++clock_);
    pass();
    return changes_since(mark, std::exchange(call_.pass_start, outer));
  }

  Condition path = Condition::Always;

 private:
  struct Cell {
    Value value = nullptr;
    std::uint32_t born = 0;      // these three are times of the clock
    std::uint32_t imported = 0;  // the start of the call that has saved it
    std::uint32_t logged = 0;
    Condition birth = Condition::Never;  // the path that declared it, outside which it is dead
    bool is_shared = false;
  };
  struct Import {
    CellId id;
    Cell saved;
    Value input;
  };
  struct Call {
    std::uint32_t start = 0;
    std::uint32_t pass_start = 0;
    std::size_t first_change = 0;
    Condition context = Condition::Always;
    Condition callers_path = Condition::Always;
    bool is_general = false;
    std::vector<Import> imports{};
  };

  Cell& own(CellId id) {
    const Cell& cell = cells_[id];
    if (cell.born < call_.start && cell.imported != call_.start) import(id, callers_.size());
    return cells_[id];
  }
  void import(CellId id, std::size_t depth);
  Contents changes_since(std::size_t mark, std::uint32_t start);

  Values& values_;
  std::vector<Cell> cells_;
  Call call_;
  std::vector<Call> callers_;
  std::vector<Content> changes_;
  std::uint32_t clock_ = 0;
};

/// With nothing known of its scalars and of which case holds.
Value blurred(Values& values, Value value);

}  // namespace schemacheck::analysis

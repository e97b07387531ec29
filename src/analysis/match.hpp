#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "analysis/values.hpp"

namespace schemacheck::analysis {

/// Pairs the inputs of a summary with those of another call. They may differ in their cells, their
/// frames and their symbols, since a routine does the same under any names for those.
class Match {
 public:
  /// The symbols from `first_symbol` on are the summary's own.
  Match(Values& values, std::uint32_t first_symbol)
      : values_(values), first_own_(first_symbol), first_replaced_(first_symbol) {}

  /// Each says whether the input stands for what is given, and notes how.
  bool accepts(Value input, Value given);
  bool accepts(const Frame* input, const Frame* given);
  /// The cell that stands for the summary's. Empty if that one already stands for another.
  std::optional<CellId> cell_for(CellId input);

  /// What a term of the summary is in the other call. Its operands must be replaced already.
  [[nodiscard]] Value replacement(Value term) const;
  [[nodiscard]] CellId moved(CellId input) const;
  [[nodiscard]] std::uint32_t first_replaced() const { return first_replaced_; }
  [[nodiscard]] bool moves_cells() const { return moves_cells_; }

 private:
  /// Cells in a row, such as those of a frame.
  struct Run {
    CellId input;
    CellId given;
    CellId count = 1;
    const Frame* frame = nullptr;  // the given one
  };

  bool accepts(Condition input, Condition given);
  bool accepts_symbol(Value input, Value given);
  bool accepts(const Run& run);
  bool keeps(std::uint32_t newest);

  Values& values_;
  support::NumberMap<Value> symbols_;
  support::ShortList<Run, 8> runs_;
  std::uint32_t first_own_;
  std::uint32_t first_replaced_;
  std::uint32_t last_kept_ = 0;  // the symbols up to this one must stand for themselves
  int decisions_left_ = 256;
  bool moves_cells_ = false;
};

}  // namespace schemacheck::analysis

#pragma once

#include <functional>

#include "analysis/values.hpp"

namespace schemacheck::analysis {

/// Replaces scalars in values and conditions, and folds what then becomes known.
class Substitution {
 public:
  /// Gives the replacement of a term whose own operands are replaced already, or the term.
  using Rule = std::function<Value(Value)>;

  /// Leaves alone whatever has no symbol from `first_symbol` on, unless it holds cells and the
  /// rule `moves_cells`. Past `max_definitions`, an atom that has a definition becomes one that has
  /// none.
  Substitution(Values& values, std::uint32_t first_symbol, Rule rule,
               std::size_t max_definitions = SIZE_MAX, bool moves_cells = false)
      : values_(values),
        first_symbol_(first_symbol),
        rule_(std::move(rule)),
        definitions_left_(max_definitions),
        moves_cells_(moves_cells) {}

  Value operator()(Value value);
  Condition operator()(Condition condition);

 private:
  Value rebuilt(Value value);

  Values& values_;
  std::uint32_t first_symbol_;
  Rule rule_;
  std::size_t definitions_left_;
  bool moves_cells_;
  support::NumberMap<Value> values_done_;
  support::NumberMap<Condition> conditions_done_;
};

/// Takes the symbols from `first_symbol` on out of conditions, by existential quantification.
class Projection {
 public:
  Projection(Values& values, std::uint32_t first_symbol)
      : values_(values), first_symbol_(first_symbol) {}

  /// The result holds wherever the condition does, and keeps what that says of the other atoms.
  Condition operator()(Condition condition, int depth = 0);
  /// The same for the conditions of its cases, which may then overlap.
  Value operator()(Value value);

 private:
  [[nodiscard]] bool is_dropped(Value test) const;

  Values& values_;
  std::uint32_t first_symbol_;
  support::NumberMap<Condition> done_;
};

}  // namespace schemacheck::analysis

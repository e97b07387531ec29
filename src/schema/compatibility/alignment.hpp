#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <schemacheck/argument.hpp>

namespace schemacheck::schema::compatibility {

enum class Role : bool { Argument, Return };

/// Which item of the old list became which item of the new one.
struct Alignment {
  Range<Argument> olds;
  Range<Argument> news;
  std::vector<std::optional<std::size_t>> to_new;  // by old index; empty if removed
  std::vector<std::optional<std::size_t>> to_old;  // by new index; empty if added
  /// By new index: the fewest items whose moving explains the new order.
  std::vector<bool> moved;
};

/// Pairs items by name, then what is left by place and type, so that one insertion or removal does
/// not show as a change to every later item.
Alignment align(Range<Argument> olds, Range<Argument> news, Role role);

}  // namespace schemacheck::schema::compatibility

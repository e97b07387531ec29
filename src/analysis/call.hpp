#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "analysis/value.hpp"
#include "support/short_list.hpp"

namespace schemacheck::analysis {

struct Passed {
  Value value = nullptr;  // in C++ it may be a place
  std::string_view keyword{};
};

/// The arguments of a call, evaluated.
struct Call {
  support::ShortList<Passed, 6> arguments{};  // those with keywords last
  support::Location where{};
  std::string_view name{};   // of what is called, as the caller spells it
  Entries templates{};       // by position, and those of the class at `class_key`
  std::string_view types{};  // as the `name` of an `ir::Op::Call` has them
  bool is_open = false;      // a spread may hold more arguments
  bool has_braces = false;
  bool is_statement = false;
  bool is_forced = false;  // its result is needed, whatever its arguments hold

  [[nodiscard]] Event event(Event::Kind kind) const { return {kind, where, name}; }
  [[nodiscard]] std::size_t positional_count() const {
    return static_cast<std::size_t>(
        std::ranges::count(arguments, std::string_view(), &Passed::keyword));
  }
  [[nodiscard]] Call with_first(Value first) const {
    Call longer = *this;
    longer.arguments.insert(longer.arguments.begin(), {first});
    return longer;
  }
  [[nodiscard]] Call without_first(std::size_t count) const {
    Call shorter = *this;
    shorter.arguments.assign(arguments.begin() + static_cast<std::ptrdiff_t>(count),
                             arguments.end());
    return shorter;
  }
  /// Another call at the same place, with no arguments yet.
  [[nodiscard]] Call nested(std::string_view callee) const {
    return {.where = where, .name = callee, .is_forced = is_forced};
  }
};

}  // namespace schemacheck::analysis

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "project/effects/ledger.hpp"
#include "project/effects/value.hpp"
#include "support/short_list.hpp"

namespace schemacheck::project::effects {

/// An argument of a call.
struct Passed {
  Value value{};
  std::string_view keyword{};
  const registration::Node* place = nullptr;  // in the caller, for what the callee leaves in it
};

struct Call {
  support::ShortList<Passed, 4> arguments{};  // those with keywords last
  support::Location where{};
  std::string_view name{};  // of what is called, as the caller spells it
  bool is_open = false;     // a spread may hold more arguments
  bool has_braces = false;

  [[nodiscard]] Event event(Event::Kind kind) const { return {kind, where, name}; }
  [[nodiscard]] std::size_t positional_count() const;
  /// The argument at the position or with the keyword.
  [[nodiscard]] const Passed* find(std::optional<std::size_t> position,
                                   std::string_view keyword) const;
  /// The atoms of all arguments.
  [[nodiscard]] Value everything() const;
  [[nodiscard]] Call with_first(Passed first) const;
  [[nodiscard]] Call without_first(std::size_t count) const;
};

/// A parameter of a function or a lambda.
struct Receiver {
  registration::Slot slot = 0;
  std::string_view name{};
  semantic::Parameter::Kind kind = semantic::Parameter::Kind::Positional;
  bool is_reference = false;
  bool is_shared = false;  // the caller sees what is put into it
  const semantic::DeclaredType* type = nullptr;
};

using Receivers = support::ShortList<Receiver, 8>;
using Values = support::ShortList<Value, 8>;

Receivers receivers_of(const semantic::Function& function);
/// The receiver of each argument, or none.
std::optional<std::size_t> receiver_of(std::span<const Receiver> receivers, const Call& call,
                                       std::size_t argument);
/// Whether a C++ function takes that many arguments. A declaration that is out of sight may give
/// defaults, so the `exact` count is only preferred.
bool takes(const semantic::Function& function, std::size_t count, bool is_exact);
/// Whether a Python call raises for want of an argument. Those that it has may then be misplaced.
bool lacks_argument(const semantic::Function& function, const Call& call);

}  // namespace schemacheck::project::effects

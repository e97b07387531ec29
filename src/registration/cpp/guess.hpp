#pragma once

#include <cstdint>

#include "syntax/cpp/token.hpp"

namespace schemacheck::registration::cpp {

enum class MacroRole : std::uint8_t {
  Unknown,
  Checks,        // or logs, and so registers nothing
  Binds,         // a kernel, as `impl` does
  Adapts,        // the same, behind a wrapper
  OpensModule,   // of pybind11 or its like
  Concatenates,  // its arguments into one word
};

/// What the name of a macro that the project does not define suggests. It is only a guess, and a
/// binding that rests on it says so.
inline MacroRole guess_role(const syntax::cpp::Token& name) {
  const auto has = [&](auto... parts) { return (name.mentions(parts) || ...); };
  if (has("CHECK", "ASSERT", "LOG", "WARN", "DIAGNOSTIC", "PRAGMA")) return MacroRole::Checks;
  if (has("DISPATCH", "IMPL")) return has("BOX", "WRAP") ? MacroRole::Adapts : MacroRole::Binds;
  if (has("MODULE", "BIND")) return MacroRole::OpensModule;
  return has("CONCAT") ? MacroRole::Concatenates : MacroRole::Unknown;
}

}  // namespace schemacheck::registration::cpp

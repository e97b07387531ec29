#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/word_map.hpp"
#include "syntax/cpp/arms.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// A `#define` or an `#undef`.
struct Macro {
  std::uint32_t offset = 0;
  ArmId arm = 0;
  bool is_undefined = false;
  bool is_function_like = false;
  bool is_variadic = false;
  bool is_default = false;  // a value under `#ifndef NAME`, which the build may give instead
  std::vector<std::string_view> parameters{};
  Tokens body{};
  std::vector<Token> tokens{};  // which the body points into
};

/// `line` is what follows `#define`, and starts with a word.
Macro read_macro(Tokens line);

/// What a name means at some place.
struct Meaning {
  const Macro* macro = nullptr;  // null if it was never defined
  bool is_uncertain = false;

  /// Takes in a definition that the build may choose instead. The longest is kept, since the
  /// others tend to be stubs.
  void add_rival(const Meaning& rival);
};

/// The macros that one file defines.
struct Macros {
  /// For a use at `offset`, which is in `arm`.
  [[nodiscard]] Meaning find(std::string_view name, std::uint32_t offset, ArmId arm,
                             const Arms& arms) const;

  support::WordMap<std::vector<Macro>> by_name;  // in file order
  support::WordFilter filter;
};

}  // namespace schemacheck::syntax::cpp

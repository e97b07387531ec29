#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// What follows `#if` or one of its kin.
struct Condition {
  std::optional<bool> value{};  // if it is the same in every build
  /// Equal for `#ifdef A`, `#if defined(A)` and, negated, `#ifndef A`.
  std::string key{};
  bool is_negated = false;
};

Condition read_condition(std::string_view directive, Tokens tokens);

}  // namespace schemacheck::syntax::cpp

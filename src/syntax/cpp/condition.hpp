#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "syntax/cpp/macro.hpp"

namespace schemacheck::syntax::cpp {

/// What follows `#if` or one of its kin.
struct Condition {
  std::optional<bool> value{};  // if it is the same in every build
  /// Equal for `#ifdef A`, `#if defined(A)` and, negated, `#ifndef A`.
  std::string key{};
  bool is_negated = false;
};

/// The definition that a name has in every build, or null.
using SureMacro = std::function<const Macro*(std::string_view name)>;

Condition read_condition(std::string_view directive, Tokens tokens, const SureMacro& sure);

}  // namespace schemacheck::syntax::cpp

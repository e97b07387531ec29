#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::detail::rules {

/// Mistakes in `schemacheck: ignore[code]` comments.
inline constexpr Rule suppression_rules[] = {
    {.code = "invalid-suppression",
     .group = "suppression",
     .severity = Severity::Warning,
     .summary = "A suppression comment that names no rule, or an unknown one",
     .harm = "The comment suppresses nothing.",
     .bad = "lab::trace(Tensor x) -> Tensor  # schemacheck: ignore[no-efect]",
     .good = "lab::trace(Tensor x) -> ()  # schemacheck: ignore[no-effect]"},
    {.code = "unused-suppression",
     .group = "suppression",
     .severity = Severity::Warning,
     .summary = "A suppression comment for a finding that is not there",
     .harm = "The comment will hide the next real finding of that rule in this place.",
     .bad = "lab::trace(Tensor x) -> Tensor  # schemacheck: ignore[no-effect]",
     .good = "lab::trace(Tensor x) -> Tensor"},
};

}  // namespace schemacheck::detail::rules

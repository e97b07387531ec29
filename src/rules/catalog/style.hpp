#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// Advice that is often wrong, and therefore off by default.
inline constexpr Rule style_rules[] = {
    {.code = "prefer-symint",
     .group = "style",
     .severity = Severity::Warning,
     .on_by_default = false,
     .summary = "`int` for an argument named like a size",
     .harm =
         "`torch.compile` turns a size passed as `int` into a constant, and compiles again for "
         "each new value. `SymInt` stays symbolic, and the same `int64_t` kernel still matches it.",
     .bad = "lab::stretch(Tensor x, int new_length) -> Tensor",
     .good = "lab::stretch(Tensor x, SymInt new_length) -> Tensor"},
    {.code = "output-name",
     .group = "style",
     .severity = Severity::Warning,
     .on_by_default = false,
     .summary = "A tensor argument named like an output, without `!`",
     .harm = "If the kernel writes the argument, `torch.compile` does not know, and the results "
             "are silently wrong.",
     .bad = "lab::scan(Tensor x, Tensor out) -> Tensor",
     .good = "lab::scan(Tensor x, Tensor(a!) out) -> Tensor"},
};

}  // namespace schemacheck::catalog

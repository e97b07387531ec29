#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// What works in eager mode and fails in `torch.compile`.
inline constexpr Rule compile_rules[] = {
    {.code = "aliased-return",
     .group = "compile",
     .severity = Severity::Warning,
     .summary = "A view or a written return in a custom operator",
     .harm = "`torch.compile` refuses a custom operator with an annotated return, or with an "
             "annotated argument and no write. The exceptions are operators with `Tag.inplace`, "
             "`Tag.out` or a `CompositeImplicitAutograd` kernel.",
     .bad = "lab::double_(Tensor(a!) x) -> Tensor(a!)",
     .good = "lab::double_(Tensor(a!) x) -> ()"},
    {.code = "unsupported-mutation",
     .group = "compile",
     .severity = Severity::Warning,
     .summary = "A write that `torch.compile` cannot functionalize",
     .harm =
         "`torch.compile` handles a custom operator that writes only if each written argument is a "
         "tensor or a list of tensors, and each return is a plain `Tensor`. It refuses any other.",
     .bad = "lab::drain(Tensor(a!) queue) -> Tensor[]",
     .good = "lab::drain(Tensor(a!) queue) -> Tensor"},
};

}  // namespace schemacheck::catalog

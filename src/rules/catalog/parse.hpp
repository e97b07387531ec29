#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// What PyTorch's parser refuses.
inline constexpr Rule parse_rules[] = {
    {.code = "syntax-error",
     .group = "parse",
     .summary = "Text that cannot continue the schema",
     .harm = "PyTorch refuses the schema, so the library fails to load.",
     .bad = "lab::blend(Tensor a Tensor b) -> Tensor",
     .good = "lab::blend(Tensor a, Tensor b) -> Tensor"},
};

}  // namespace schemacheck::catalog

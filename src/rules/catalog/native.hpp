#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// torchgen's rules for a schema in `native_functions.yaml`.
inline constexpr Rule native_rules[] = {
    {.code = "native-spelling",
     .group = "native",
     .summary = "Spacing or punctuation that is not torchgen's",
     .harm = "torchgen prints each schema again and stops unless it gets the same text.",
     .bad = "blur(Tensor self,int[2] radius=[1, 2]) -> (Tensor)",
     .good = "blur(Tensor self, int[2] radius=[1,2]) -> Tensor"},
};

}  // namespace schemacheck::catalog

#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::detail::rules {

/// torchgen's rules for a schema in `native_functions.yaml`.
inline constexpr Rule native_rules[] = {
    {.code = "native-spelling",
     .group = "native",
     .summary = "Spacing or punctuation that is not torchgen's",
     .harm = "torchgen prints each schema again and stops unless it gets the same text.",
     .bad = "blur(Tensor self,int[2] radius=[1, 2]) -> (Tensor)",
     .good = "blur(Tensor self, int[2] radius=[1,2]) -> Tensor"},
    {.code = "native-type",
     .group = "native",
     .summary = "A type, a list size or `...` that torchgen does not have",
     .harm = "torchgen knows fewer types than the runtime parser: no `complex`, `Any`, `None`, "
             "tuple, `Dict` or `Union`. It stops on any other.",
     .bad = "rotate(Tensor self, complex phase) -> Tensor",
     .good = "rotate(Tensor self, Scalar phase) -> Tensor"},
    {.code = "native-annotation",
     .group = "native",
     .summary = "An alias annotation that torchgen does not have",
     .harm = "torchgen reads only `Tensor(a)`, `Tensor(a)?` and `Tensor(a)[]`, with one lower-case "
             "letter for each set. It stops on any other form.",
     .bad = "tally(Tensor self, Tensor! counts) -> ()",
     .good = "tally(Tensor self, Tensor(a!) counts) -> ()"},
    {.code = "native-default",
     .group = "native",
     .summary = "A string default that holds `, `, `=` or a line break",
     .harm = "torchgen splits a schema at these without regard to quotes, and stops on the pieces.",
     .bad = "label(Tensor self, str joiner=\", \") -> str",
     .good = "label(Tensor self, str joiner=\",\") -> str"},
    {.code = "native-name",
     .group = "native",
     .summary = "An operator name that torchgen reserves",
     .harm = "torchgen derives C++ names from the suffixes `_out` and `_functional` and from "
             "`__i...__`. It stops on a name that would be ambiguous.",
     .bad = "blur_out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)",
     .good = "blur.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)"},
    {.code = "native-inplace",
     .group = "native",
     .summary = "An in-place operator that does not write and return `self`",
     .harm = "torchgen takes a name that ends in `_` for an in-place operator. It stops unless "
             "`self` is written and is the only return; a list `self` needs `-> ()`.",
     .bad = "blur_(Tensor(a!) self) -> ()",
     .good = "blur_(Tensor(a!) self) -> Tensor(a!)",
     .yields_to = "native-name"},
    {.code = "native-out",
     .group = "native",
     .summary = "Out arguments that are not last, or that the returns do not match",
     .harm = "torchgen takes each written keyword-only argument for an out argument. It stops "
             "unless they come last and are returned in order; a list among them needs `-> ()`.",
     .bad = "blur.out(Tensor self, *, Tensor(a!) out) -> Tensor",
     .good = "blur.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)",
     .yields_to = "native-name"},
    {.code = "native-mutation",
     .group = "native",
     .summary = "A write that fits none of torchgen's kinds of operator",
     .harm = "torchgen stops on a written argument before `self`, on a written return that is "
             "neither `self` nor an out argument, on a mix of written and new returns, and on a "
             "write in a factory or in an overload named `functional`.",
     .bad = "tally(Tensor self, Tensor(a!) counts) -> Tensor(a!)",
     .good = "tally(Tensor self, Tensor(a!) counts) -> ()",
     .yields_to = "native-name"},
};

}  // namespace schemacheck::detail::rules

#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// What PyTorch parses, but not as the author means it.
inline constexpr Rule correctness_rules[] = {
    {.code = "misread-number",
     .group = "correctness",
     .summary = "A number that PyTorch reads as another value",
     .harm =
         "PyTorch reads only the leading decimal digits of an integer, so `0x10` is 0, `1E3` is 1 "
         "and `010` is 10. It drops the last character of a `complex` default, wraps a list size "
         "to 32 bits and wraps a device index to 8. Callers get the other value with no warning.",
     .bad = "lab::hash(Tensor keys, int seed=0x2A) -> Tensor",
     .good = "lab::hash(Tensor keys, int seed=42) -> Tensor"},
    {.code = "duplicate-argument",
     .group = "correctness",
     .summary = "One argument name, or one return name, written twice",
     .harm = "The operator registers, but any call that names the first of the two raises. That "
             "includes the call that `torch.compile` makes to an operator that writes.",
     .bad = "lab::crop(Tensor image, int top, int top) -> Tensor",
     .good = "lab::crop(Tensor image, int top, int left) -> Tensor"},
    {.code = "default-type",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "A default that is not a value of the argument's type",
     .harm = "PyTorch stores a default as written, without checking or converting it. In a call "
             "that leaves the argument out, the kernel gets a value of the wrong type.",
     .bad = "lab::norm(Tensor x, Tensor weight=None) -> Tensor",
     .good = "lab::norm(Tensor x, Tensor? weight=None) -> Tensor"},
    {.code = "required-after-default",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "A required list argument after an argument with a default",
     .harm = "PyTorch refuses this order for every type but a list. A positional call can never "
             "use the earlier default, and no Python function can have the signature.",
     .bad = "lab::window(Tensor x, int step=1, int[] shape) -> Tensor",
     .good = "lab::window(Tensor x, int[] shape, int step=1) -> Tensor"},
    {.code = "dropped-annotation",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "An alias or write mark that PyTorch discards",
     .harm = "PyTorch keeps no mark inside a tuple, `Dict`, `Union` or `Future`, and a list's own "
             "annotation replaces the write mark of its elements. It then takes the argument for "
             "read-only.",
     .bad = "lab::decay((Tensor(a!), float) state) -> Tensor",
     .good = "lab::decay(Tensor(a!) state, float rate) -> Tensor"},
    {.code = "unbound-alias",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "A return in an alias set that no argument has",
     .harm = "The return aliases nothing, so PyTorch does not learn which argument it shares "
             "memory with.",
     .bad = "lab::first_row(Tensor table) -> Tensor(a)",
     .good = "lab::first_row(Tensor table) -> Tensor"},
    {.code = "shared-alias",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "Two written arguments in one alias set",
     .harm = "One set name declares that the arguments may share memory, and a return in that set "
             "could be either of them.",
     .bad = "lab::moments(Tensor x, Tensor(a!) mean, Tensor(a!) spread) -> ()",
     .good = "lab::moments(Tensor x, Tensor(a!) mean, Tensor(b!) spread) -> ()"},
    {.code = "no-effect",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "An operator that takes tensors, returns nothing and writes nothing",
     .harm = "By its schema the call does nothing, so `torch.compile` removes it. Whatever the "
             "kernel writes in eager mode is silently missing from the compiled run.",
     .bad = "lab::accumulate(Tensor total, Tensor x) -> ()",
     .good = "lab::accumulate(Tensor(a!) total, Tensor x) -> ()"},
    {.code = "none-return",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "`-> None` where `-> ()` is meant",
     .harm = "`None` is one return, not zero. A C++ kernel that returns `void` does not match it, "
             "and the library aborts on load.",
     .bad = "lab::reset(Tensor(a!) counts) -> None",
     .good = "lab::reset(Tensor(a!) counts) -> ()"},
    {.code = "python-keyword",
     .group = "correctness",
     .severity = Severity::Warning,
     .summary = "An argument named like a Python keyword, in an operator that writes",
     .harm = "`torch.compile` generates Python that passes every argument of such an operator by "
             "keyword, and that code is a syntax error.",
     .bad = "lab::shrink(Tensor(a!) x, float lambda) -> ()",
     .good = "lab::shrink(Tensor(a!) x, float lambda_) -> ()"},
};

}  // namespace schemacheck::catalog

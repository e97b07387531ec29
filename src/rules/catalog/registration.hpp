#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// What goes wrong when schemas are registered together.
inline constexpr Rule registration_rules[] = {
    {.code = "duplicate-operator",
     .group = "registration",
     .summary = "One name and overload defined twice in one file",
     .harm = "PyTorch refuses the second definition, even an identical one, and the library fails "
             "to load.",
     .bad = "lab::gain(Tensor x, float by) -> Tensor\n"
            "lab::gain(Tensor x, Tensor by) -> Tensor",
     .good = "lab::gain(Tensor x, float by) -> Tensor\n"
             "lab::gain.Tensor(Tensor x, Tensor by) -> Tensor"},
    {.code = "namespace-mismatch",
     .group = "registration",
     .summary = "A written namespace that is not the library's",
     .harm = "PyTorch refuses the definition, and the library fails to load.",
     .bad = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("labs::blur(Tensor x) -> Tensor"); })",
     .good = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("lab::blur(Tensor x) -> Tensor"); })"},
    {.code = "tag-mismatch",
     .group = "registration",
     .summary = "A schema that `Tag.out` or `Tag.inplace` refuses",
     .harm = "PyTorch checks a tagged schema when it is defined, and the library fails to load.",
     .bad = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("double_(Tensor(a!) x) -> ()", tags=[torch.Tag.inplace]))py",
     .good = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("double_(Tensor(a!) x) -> Tensor(a!)", tags=[torch.Tag.inplace]))py"},
    {.code = "mutates-args-mismatch",
     .group = "registration",
     .summary = "A `custom_op` whose `mutates_args` are not the arguments that it marks with `!`",
     .harm = "PyTorch raises a `ValueError` when the module is imported.",
     .bad = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=(), schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py",
     .good = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=["x"], schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py"},
    {.code = "definition-form",
     .group = "registration",
     .summary = "A name or signature that `torch.library.define` or `custom_op` refuses",
     .harm = "These take `namespace::name` apart from a signature that starts at `(`, and raise "
             "otherwise. `define` also wants one line, with one space on each side of `->`.",
     .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x)->Tensor"))py",
     .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor"))py"},
    {.code = "invalid-yaml",
     .group = "registration",
     .summary = "A YAML file with `func:` entries that cannot be read to its end",
     .harm = "The code generator refuses the file, and the schemas after the fault go unchecked.",
     .bad = R"yaml(# ops.yaml
- func: "lab::blur(Tensor x) -> Tensor)yaml",
     .good = R"yaml(# ops.yaml
- func: "lab::blur(Tensor x) -> Tensor")yaml"},
    {.code = "conflicting-definition",
     .group = "registration",
     .severity = Severity::Warning,
     .summary = "One operator written differently in two files",
     .harm = "If both files are loaded, PyTorch refuses the second definition. If they are "
             "alternatives, the operator's signature depends on the build.",
     .bad = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, float radius) -> Tensor"))py",
     .good = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor"))py"},
    {.code = "duplicate-library",
     .group = "registration",
     .severity = Severity::Warning,
     .summary = "Two defining blocks for one namespace",
     .harm =
         "A process can hold one `TORCH_LIBRARY` block for a namespace. Loading the second fails.",
     .bad = R"(// blur.cpp
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x) -> Tensor"); }
// edges.cpp
TORCH_LIBRARY(lab, m) { m.def("edges(Tensor x) -> Tensor"); })",
     .good = R"(// blur.cpp
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x) -> Tensor"); }
// edges.cpp
TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("edges(Tensor x) -> Tensor"); })"},
    {.code = "impl-without-def",
     .group = "registration",
     .severity = Severity::Warning,
     .summary = "An `impl` whose name no `def` of that namespace has or could have",
     .harm = "PyTorch accepts the kernel silently. The operator that it was meant for has none, "
             "and fails when it is called.",
     .bad = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("shrapen", sharpen); })",
     .good = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("sharpen", sharpen); })"},
};

}  // namespace schemacheck::catalog

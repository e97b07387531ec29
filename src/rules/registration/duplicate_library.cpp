#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_library_rule{
    .code = "duplicate-library",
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
TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("edges(Tensor x) -> Tensor"); })",
};

}  // namespace schemacheck::detail::rules

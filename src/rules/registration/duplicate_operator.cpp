#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_operator_rule{
    .code = "duplicate-operator",
    .group = "registration",
    .summary = "One name and overload defined twice in one file",
    .harm =
        "PyTorch refuses the second definition, even an identical one, and the library fails "
        "to load.",
    .bad =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain(Tensor x, Tensor by) -> Tensor",
    .good =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain.Tensor(Tensor x, Tensor by) -> Tensor",
};

}  // namespace schemacheck::detail::rules

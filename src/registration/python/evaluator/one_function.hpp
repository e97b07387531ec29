#pragma once

#include <span>
#include <string>
#include <string_view>

#include <schemacheck/parse.hpp>

namespace schemacheck::registration::python::evaluator {

/// The schema that PyTorch infers from a function at the top of `module_text`: the last with that
/// name, or the last of all if `function_name` is empty. `op_name` defaults to the function's, and
/// `mutates_args` may be the one word `unknown`. Diagnostics are offsets into `module_text`.
///
/// In a text with no imports, `torch`, `Tensor` and the usual names of `typing` mean what they
/// commonly do.
Result<Schema> infer_schema(std::string_view module_text, std::string_view function_name,
                            std::string_view op_name, std::span<const std::string> mutates_args,
                            TorchRange releases);

}  // namespace schemacheck::registration::python::evaluator

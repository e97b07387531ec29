#pragma once

#include <string>

#include <schemacheck/export.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

/// One line with canonical spacing and the author's spelling (`Mean`, `1e-5`, `Tensor!`), without
/// comments. It reparses to an equal schema.
SCHEMACHECK_API std::string format(const Schema& schema);

/// What PyTorch's `str(schema)` gives, which does not always reparse.
SCHEMACHECK_API std::string torch_string(const Schema& schema);
/// PyTorch's text for a real type, without annotations and list sizes: `SymInt[]?`.
SCHEMACHECK_API std::string torch_string(Type type);
/// PyTorch's text for an argument or a return: `Tensor(a!)? out=None`.
SCHEMACHECK_API std::string torch_string(Argument argument);

}  // namespace schemacheck

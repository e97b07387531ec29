#pragma once

#include <schemacheck/argument.hpp>
#include <schemacheck/type.hpp>

namespace schemacheck::schema {

/// Whether a `torch.ops` call converts every value of type `given` for `parameter`. That is wider
/// than subtyping: an `int` serves as a `float`, a `str` as a `Device`, a tuple as a list.
bool accepts(Argument parameter, Type given);

}  // namespace schemacheck::schema

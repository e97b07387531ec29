#pragma once

#include <string>

#include <schemacheck/compatibility.hpp>

namespace schemacheck::schema::compatibility {

/// Compares two versions of the operator `name`, whichever namespace their texts write. One of
/// them may be null. A `Changed` result without changes means that they are the same.
OperatorChange compare_operator(std::string name, const Schema* before, const Schema* after);

/// The operator's name with its overload.
Span full_name_span(const Schema& schema);

}  // namespace schemacheck::schema::compatibility

#pragma once

#include <cstdint>
#include <optional>

#include "analysis/values.hpp"

/// The domain of constants: arithmetic and comparisons, folded where their operands are known.
namespace schemacheck::analysis {

using ir::Operator;

/// Empty where the result is undefined or overflows.
std::optional<std::int64_t> fold(Operator op, std::int64_t left, std::int64_t right);

Value apply(Values& values, Operator op, Value operand);
Value apply(Values& values, Operator op, Value left, Value right);
/// The operation itself, or an unknown if it is not worth keeping.
Value operation(Values& values, Operator op, Name type, std::initializer_list<Value> operands);

/// The test that a conversion of that argument has given the argument itself.
Value is_not_copied(Values& values, Value memory);

/// The condition under which the value counts as true.
Condition truth(Values& values, Value value);

}  // namespace schemacheck::analysis

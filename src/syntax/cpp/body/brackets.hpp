#pragma once

#include <cstdint>
#include <vector>

#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp::body {

/// Keeps only the first arm of each conditional that does not hold whole statements, and says
/// whether that dropped any code.
bool flatten_inner_conditionals(std::vector<Token>& tokens);

/// For each opening bracket, `#if` and `#else`, the index of what ends it. For a `<` that may open
/// template arguments, that of its `>`. Otherwise 0.
std::vector<std::uint32_t> partners_of(Tokens tokens);

}  // namespace schemacheck::syntax::cpp::body

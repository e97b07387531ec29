#pragma once

#include <vector>

#include "sources/python/code.hpp"

namespace schemacheck::sources::python {

/// Python's own limit. Deeper blocks count as part of the one at this level.
inline constexpr std::size_t max_block_depth = 100;

/// Groups the lines of `code`, of which it uses only the tokens, into nested statements.
std::vector<Statement> read_statements(const Code& code, const std::vector<LogicalLine>& lines);

}  // namespace schemacheck::sources::python

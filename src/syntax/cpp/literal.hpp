#pragma once

#include <cstdint>
#include <optional>

#include "support/mapped_text.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// The C string that adjacent literals make. Empty if there is any other token, an uncertain one
/// or none.
std::optional<support::MappedText> join_literals(Tokens tokens);

/// The value of an integer literal that fits in 32 bits, with any `-`.
std::optional<std::int64_t> integer_value(Tokens tokens);

}  // namespace schemacheck::syntax::cpp

#pragma once

#include <optional>

#include "support/mapped_text.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// The C string that adjacent literals make. Empty if there is any other token, an uncertain one
/// or none.
std::optional<support::MappedText> join_literals(Tokens tokens);

}  // namespace schemacheck::syntax::cpp

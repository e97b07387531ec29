#pragma once

#include <optional>
#include <string>

#include "sources/cpp/token.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::sources::cpp {

/// The C string that adjacent literals make; empty if there is any other token, or none.
std::optional<support::MappedText> join_literals(Tokens tokens);

/// What an expression that computes a schema shows of its name, with `*` for each unknown part.
std::string name_pattern_of(Tokens expression);

}  // namespace schemacheck::sources::cpp

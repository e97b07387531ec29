#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/facts.hpp"

/// Searches of the bare text, which spare most files the lexer.
namespace schemacheck::sources::python {

bool mentions(std::string_view text, std::string_view word);

/// False only if the reader would find nothing.
bool may_register(std::string_view text, const ReaderOptions& options);

/// See `SourceFacts::mentioned_operators`. Sorted, without repeats.
std::vector<std::string> mentioned_operators(std::string_view text);

}  // namespace schemacheck::sources::python

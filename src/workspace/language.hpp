#pragma once

#include <optional>
#include <string_view>

#include "support/language.hpp"

namespace schemacheck::workspace {

using support::Language;

/// The language that a file's name promises (`.txt` is a list); empty for any other name.
std::optional<Language> language_of(std::string_view path);

}  // namespace schemacheck::workspace

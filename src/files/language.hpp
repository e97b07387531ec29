#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace schemacheck::files {

enum class Language : std::uint8_t { List, Cpp, Python, Yaml };

/// The language that a file's name promises (`.txt` is a list); empty for any other name.
std::optional<Language> language_of(std::string_view path);

}  // namespace schemacheck::files

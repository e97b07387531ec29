#pragma once

#include <optional>
#include <string_view>

#include "support/language.hpp"

namespace schemacheck::workspace {

using support::Language;

/// The language that a file's name promises (`.txt` is a list); empty for any other name.
std::optional<Language> language_of(std::string_view path);

/// For a file that the user names. One that is no source is meant as a list, and is refused if it
/// is none.
inline Language language_of_named(std::string_view path) {
  const Language language = language_of(path).value_or(Language::List);
  return language == Language::Build && !path.ends_with(".toml") ? Language::List : language;
}

}  // namespace schemacheck::workspace

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "registration/build/extensions.hpp"
#include "support/ascii.hpp"
#include "syntax/toml.hpp"

namespace schemacheck::registration::build {

std::vector<Extension> read_build_toml(std::string_view text) {
  std::string name;
  try {
    name = syntax::parse_toml(text)["general"]["name"].value_or(std::string());
  } catch (const toml::parse_error& error) {
    throw std::runtime_error(
        fmt::format("invalid TOML at line {}: {}", error.source().begin.line, error.description()));
  }
  std::replace(name.begin(), name.end(), '-', '_');
  if (name.empty() || !std::all_of(name.begin(), name.end(), support::is_word_part)) return {};
  return {{std::move(name)}};
}

}  // namespace schemacheck::registration::build

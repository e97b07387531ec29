#include <algorithm>
#include <stdexcept>

#include "registration/build/extensions.hpp"
#include "support/ascii.hpp"
#include "syntax/toml.hpp"

namespace schemacheck::registration::build {

std::vector<Extension> read_build_toml(std::string_view text) {
  std::string name;
  try {
    name = syntax::parse_toml(text)["general"]["name"].value_or(std::string());
  } catch (const std::runtime_error&) {
    return {};
  }
  std::replace(name.begin(), name.end(), '-', '_');
  if (name.empty() || !std::all_of(name.begin(), name.end(), support::is_word_part)) return {};
  return {{std::move(name)}};
}

}  // namespace schemacheck::registration::build

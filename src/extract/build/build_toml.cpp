#include <algorithm>

#include <toml++/toml.h>

#include "extract/build/extensions.hpp"
#include "support/ascii.hpp"

namespace schemacheck::extract::build {

std::vector<Extension> read_build_toml(std::string_view text) {
  // toml++ recurses once for each part of a dotted key, and has no limit of its own for that.
  constexpr std::ptrdiff_t max_dots = 10'000;
  if (std::count(text.begin(), text.end(), '.') > max_dots) return {};
  std::string name;
  try {
    name = toml::parse(text)["general"]["name"].value_or(std::string());
  } catch (const toml::parse_error&) {
    return {};
  }
  std::replace(name.begin(), name.end(), '-', '_');
  if (name.empty() || !std::all_of(name.begin(), name.end(), support::is_word_part)) return {};
  return {{std::move(name)}};
}

}  // namespace schemacheck::extract::build

#pragma once

#include <cstddef>
#include <string_view>

#include "sources/facts.hpp"

namespace schemacheck::sources::yaml {

/// Levels of sequences and mappings. libyaml's time grows with their square.
inline constexpr std::size_t max_depth = 64;

/// Finds the `func:` entries that have a signature. Any other YAML gives no facts.
SourceFacts read(std::string_view text);

}  // namespace schemacheck::sources::yaml

#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "registration/reader.hpp"
#include "semantic/cpp/symbols.hpp"

namespace schemacheck::registration::yaml {

/// Levels of sequences and mappings. libyaml's time grows with their square.
inline constexpr std::size_t max_depth = 64;

/// Finds the `func:` entries that have a signature. Any other YAML gives no facts. The bindings
/// have no functions yet.
Facts read(std::string_view text, FileId file = 0, std::string_view path = {});

std::unique_ptr<Reader> make_reader(const semantic::cpp::Symbols& symbols);

}  // namespace schemacheck::registration::yaml

#pragma once

#include <algorithm>

#include "support/search.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::registration::python {

/// Whether the project may make some Python class a type that schemas can name.
inline bool registers_opaque_types(const support::Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.files(), [&](support::FileId file) {
    constexpr std::string_view calls[] = {"register_opaque_type", "register_custom_class"};
    return snapshot.language(file) == support::Language::Python &&
           support::contains_any(snapshot.text(file), calls);
  });
}

}  // namespace schemacheck::registration::python

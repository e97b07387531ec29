#pragma once

#include <algorithm>

#include "support/search.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::registration::python {

/// Whether the project may make some Python class a type that schemas can name.
inline bool registers_opaque_types(const support::Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.files(), [&](support::FileId file) {
    const auto mentions = [&](std::string_view word) {
      return support::search(snapshot.text(file), word) != std::string_view::npos;
    };
    return snapshot.language(file) == support::Language::Python &&
           (mentions("register_opaque_type") || mentions("register_custom_class"));
  });
}

}  // namespace schemacheck::registration::python

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/cpp/directives.hpp"

namespace schemacheck::syntax::cpp {

/// A file with the headers that it includes, directly or not.
struct Unit {
  /// The file's own latest definition before `offset`, or else what the headers leave behind.
  [[nodiscard]] Meaning macro_at(std::string_view name, std::uint32_t offset) const {
    if (!filter.may_have(name)) return {};
    Meaning meaning = own->macro_at(name, offset);
    if (meaning.macro != nullptr) return meaning;
    for (const Directives* header : headers) meaning.add_rival(header->macro_at(name, UINT32_MAX));
    return meaning;
  }

  const Directives* own = nullptr;
  std::vector<const Directives*> headers{};  // the most directly included first
  support::WordFilter filter{};              // of all of those
  /// The unit of one of `own->includes`; null if it is not in the project.
  std::function<const Unit*(std::uint32_t include)> included{};
};

}  // namespace schemacheck::syntax::cpp

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/short_list.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// The names of nested namespaces and classes, outermost first.
using Path = support::ShortList<std::string_view, 2>;

/// `a::b<T>::c`, without its template arguments.
struct Name {
  Path parts{};
  bool is_global = false;  // starts with `::`

  /// `a::b::c`.
  [[nodiscard]] std::string text() const;
  bool operator==(const Name&) const = default;
};

/// Reads the name at `position`, and moves past it. It has no parts if none is there.
Name read_name(Tokens tokens, std::size_t& position);
/// Its parts are views of the text.
Name split_name(std::string_view text);
/// The name in a type: `a::b` for `const typename a::b<T>*&`.
Name name_of_type(Tokens type);

}  // namespace schemacheck::syntax::cpp

#pragma once

#include <string_view>

#include <fmt/format.h>

#include <schemacheck/diagnostic.hpp>

#include "support/quote.hpp"

namespace schemacheck::detail::rules {

/// The diagnostic for the second definition of `name`, wherever repeats are looked for.
inline Diagnostic defined_twice(std::string_view name, Span span) {
  return {
      .code = "duplicate-operator",
      .span = span,
      .message = fmt::format("operator {} is defined twice", support::quote(name)),
      .notes = {{Note::Kind::Help, "remove one of them, or give it an overload name of its own"}}};
}

}  // namespace schemacheck::detail::rules

#pragma once

#include <string_view>

#include <fmt/format.h>

#include <schemacheck/diagnostic.hpp>

#include "support/finding.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

/// The finding for the second definition of `name`, in a registry, a list or a project.
inline support::Finding defined_twice(std::string_view name, support::Location second,
                                      support::Location first) {
  return {
      second.file,
      {.code = "duplicate-operator",
       .span = second.span,
       .message = fmt::format("operator {} is defined twice", support::quote(name)),
       .notes = {{Note::Kind::Help, "remove one of them, or give it an overload name of its own"}}},
      {{first.file, first.span, "first defined here"}}};
}

}  // namespace schemacheck::detail::rules

#pragma once

#include <fmt/format.h>

#include <schemacheck/format.hpp>

/// `fmt::format("{}", schema)` gives `schemacheck::format(schema)`, and takes a string's options.
template <>
struct fmt::formatter<schemacheck::Schema> : fmt::formatter<fmt::string_view> {
  template <typename Context>
  auto format(const schemacheck::Schema& schema, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(schemacheck::format(schema), context);
  }
};

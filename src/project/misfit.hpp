#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

#include "support/location.hpp"

namespace schemacheck::project {

/// The first way in which a function does not fit its operator's schema.
struct Misfit {
  std::string reason;  // such as "`radius` is `int` in the schema but `double` in the kernel"
  std::string harm{};  // what PyTorch then does
  Span in_schema{};    // a span of the schema's text
  support::Location in_function{};
  std::string help{};
  std::optional<Fix> fix{};    // of the function's file
  bool is_certain = true;      // false where an adaptor could make up for it
  std::string_view kind{};     // for a baseline; empty where `in_schema` tells it
  bool is_of_one_arm = false;  // of a definition that another `#if` arm has right
};

}  // namespace schemacheck::project

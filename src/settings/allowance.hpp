#pragma once

#include <string>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::settings {

/// An entry of `allow-breaking`: a break that `diff` is to accept.
struct Allowance {
  std::string pattern{};  // a shell-style pattern for `ns::op.overload`
  std::string reason{};
  std::string expires{};             // the last valid day, as `2030-01-31`; empty for none
  std::vector<std::string> codes{};  // empty for any change
  Span span{};                       // of the pattern, in the settings file's text
};

}  // namespace schemacheck::settings

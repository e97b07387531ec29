#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

/// Reading Python that is still being typed, and so may have no tree.
namespace schemacheck::server {

struct OpenCall {
  Span callee;
  std::size_t argument = 0;    // how many come before the one being typed
  std::string_view keyword{};  // of that one, if it has any
};

/// The innermost call whose parentheses are open at `offset`.
std::optional<OpenCall> open_call_at(std::string_view text, std::uint32_t offset);

/// The whole of `a.b.c` around `offset`.
Span dotted_name_at(std::string_view text, std::uint32_t offset);

}  // namespace schemacheck::server

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "support/mapped_text.hpp"
#include "syntax/python/tree.hpp"

namespace schemacheck::syntax::python {

/// The characters that a `Text` stands for. Empty if an escape is malformed or is `\N{...}`.
std::optional<support::MappedText> text_value(Node text, support::FileId file);
/// The value of a `String` that has no `Field`; empty for any other node.
std::optional<support::MappedText> string_value(Node string, support::FileId file);
/// The same without a copy, for one literal with no escapes or braces.
std::optional<std::string_view> plain_string(Node string);

enum class NumberKind : std::uint8_t { Integer, Float, Imaginary };

NumberKind number_kind(Node number);
/// Empty unless the node is an integer `Number` that fits.
std::optional<std::int64_t> integer_value(Node number);
/// Empty unless the node is a float `Number` that fits.
std::optional<double> float_value(Node number);

}  // namespace schemacheck::syntax::python

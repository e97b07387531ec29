#pragma once

#include <cstdint>
#include <string_view>

#include <schemacheck/argument.hpp>
#include <schemacheck/diagnostic.hpp>

#include "grammar/constants.hpp"

/// Errors in defaults that are well formed, but that PyTorch cannot use.
namespace schemacheck::grammar::advice {

[[gnu::cold]] Diagnostic unsuited_default(Type type, Value value, bool has_list_size);
[[gnu::cold]] Diagnostic unsuited_element(Type list, Value element);
[[gnu::cold]] Diagnostic unknown_device(Value text);
[[gnu::cold]] Diagnostic unreadable_number(ValueKind kind, Span span, std::string_view spelling);
/// `rest` runs from the backslash, which is at `offset`, to the end of the string's content.
[[gnu::cold]] Diagnostic unknown_escape(std::string_view rest, std::uint32_t offset);
/// Adds the fix that every release reads: the constant's number.
[[gnu::cold]] void offer_number(Diagnostic& refusal, const Constant& constant);

}  // namespace schemacheck::grammar::advice

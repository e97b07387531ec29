#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "registration/python/evaluator/heap.hpp"

/// Strings, and what Python does with them. Operands are forced.
namespace schemacheck::registration::python::evaluator {

/// Stands in a `Text` for a part that is not known. No valid UTF-8 has these bytes.
enum class Gap : char {
  Unknown = '\xF8',
  FromBuild = '\xF9',
  Inferred = '\xFA',  // the result of `infer_schema`, from its `(` on
  Edited = '\xFB',    // something made from that
};

inline constexpr std::string_view all_gaps = "\xF8\xF9\xFA\xFB";

inline bool has_gap(const Text& text, Gap gap) {
  return text.mapped.text().find(static_cast<char>(gap)) != std::string::npos;
}

/// Empty unless the value is a string with no gap.
std::optional<std::string_view> whole_text(Value value);

/// Text that the sources do not spell as it is, and that stands for the code at `where`.
MappedText placed_text(std::string_view bytes, Location where);
Text gap_text(Gap gap, Location where);

/// `str(value)`.
Text text_of(Value value);
/// Python's `str` of a float.
std::string float_text(double value);

/// The parts as strings, one after another. If just one is a `Union`, so is the result.
Value concatenate(Heap& heap, std::span<const Value> parts, Location where);
/// A read-only copy of a string, since a fix must not edit text that has other uses.
Value shared(Heap& heap, Value value);

/// `format % operand`.
Value percent_format(Heap& heap, Value format, Value operand, Location where);
/// The result of a method of `str`, or null if it is not known.
Value call_text_method(Heap& heap, Value self, std::string_view name, const Arguments& arguments,
                       Location where);

}  // namespace schemacheck::registration::python::evaluator

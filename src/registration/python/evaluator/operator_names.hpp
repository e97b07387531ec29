#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "registration/python/evaluator/heap.hpp"

/// What the strings that a program passes say of names and schemas.
namespace schemacheck::registration::python::evaluator {

/// Whether the text starts with a name and `(`.
bool starts_like_schema(std::string_view text);
/// Whether the text is close enough to a schema, given that an object named like a library defines
/// it.
bool looks_like_schema(std::string_view text);
/// Whether the text is so clearly a schema that any call with it counts as a definition.
bool is_plainly_schema(std::string_view text);
bool guess_is_library(std::string_view name);
bool guess_is_definer(std::string_view name);

/// The name that a text starts with, with `*` for each gap.
std::string name_pattern_of(std::string_view text);

/// The namespace that a string gives.
LibraryNamespace namespace_of(const Text& text, Location where);

/// A string that starts with an operator's name. A namespace with gaps is taken off it.
struct NamedText {
  Text text;
  std::optional<LibraryNamespace> space{};
};

/// Reads an operator's name. In `prefixed("blur")` with an unresolved function, only the namespace
/// is unknown.
NamedText read_name(Heap& heap, Value name);

/// The operator that a name, an object of `torch.ops` or a `custom_op` object stands for.
std::optional<OperatorName> operator_of(Heap& heap, Argument op, const LibraryNamespace& library);

}  // namespace schemacheck::registration::python::evaluator

#pragma once

#include <optional>

#include <schemacheck/argument.hpp>
#include <schemacheck/type.hpp>

/// Questions about types and returns that several rules ask.
namespace schemacheck::detail::rules {

/// What a `wrapper` holds, or the type itself if it is of another kind.
inline Type unwrap(Type type, TypeKind wrapper) {
  return type.kind() == wrapper ? type.elements().front() : type;
}

/// The type under all `[]` and `?` suffixes.
inline Type base_type(Type type) {
  while (type.kind() == TypeKind::List || type.kind() == TypeKind::Optional) {
    type = type.elements().front();
  }
  return type;
}

inline bool is_plain_tensor(Argument slot) { return slot.type().kind() == TypeKind::Tensor; }

/// `Tensor`, with at most one `[]` and any `?`.
inline bool is_tensor_like(Type type) {
  const Type element = unwrap(unwrap(type, TypeKind::Optional), TypeKind::List);
  return unwrap(element, TypeKind::Optional).kind() == TypeKind::Tensor;
}

inline bool is_lone_none(Range<Argument> returns) {
  return returns.size() == 1 && returns.front().type().kind() == TypeKind::None;
}

/// The outermost annotation that is in the text: a list's own may only be implied.
inline std::optional<Alias> written_alias(Argument slot) {
  std::optional<Alias> alias = slot.alias();
  while (alias && alias->span().empty()) alias = alias->element();
  return alias;
}

/// Where a slot's annotation is written, or its type if it has none.
inline Span alias_or_type_span(Argument slot) {
  const std::optional<Alias> alias = written_alias(slot);
  return alias ? alias->span() : slot.type().span();
}

}  // namespace schemacheck::detail::rules

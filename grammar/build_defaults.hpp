#pragma once

#include <bit>

#include "grammar/builder.hpp"

/// The grammar's actions for defaults, which PyTorch reads by the type of their argument. Each
/// leaves its result in `Builder::value`.
namespace schemacheck::grammar {

template <typename Number>
void add_value(Builder& builder, ValueKind kind, Span span, Number number) {
  builder.value = builder.nodes.add<schema::ValueNode>(
      span, kind, false, std::bit_cast<ValueBits>(number), schema::RefList{});
}

/// False for a word other than `None`, `True` and `False`.
inline bool add_keyword_value(Builder& builder) {
  const Role role = builder.word->role;
  const bool is_none = builder.token_text() == "None";
  if (!is_none && role != Role::True && role != Role::False) return false;
  add_value(builder, is_none ? ValueKind::None : ValueKind::Bool, builder.token(),
            std::int64_t{role == Role::True});
  return true;
}

/// False for a word that is no named constant.
[[gnu::noinline]] bool add_constant(Builder& builder);
[[gnu::noinline]] void add_number(Builder& builder, Group group);
[[gnu::noinline]] void add_string(Builder& builder);
/// Takes the place of a value that could not be read.
[[gnu::noinline]] void add_stand_in_value(Builder& builder);

[[gnu::noinline]] void push_element(Builder& builder);
/// These hold a whole default against the argument's type.
[[gnu::noinline]] void finish_list_default(Builder& builder, Group group);
[[gnu::noinline]] void finish_restricted_default(Builder& builder);

inline void finish_single_default(Builder& builder) {
  switch (schema::fake_kind_of(builder.type_node(builder.type).kind)) {
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Complex:
    case TypeKind::Bool:
    case TypeKind::Str:
    case TypeKind::Scalar:
    case TypeKind::Optional: return;  // PyTorch takes any single value for these
    default: finish_restricted_default(builder);
  }
}

}  // namespace schemacheck::grammar

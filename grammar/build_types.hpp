#pragma once

#include <algorithm>

#include "grammar/builder.hpp"

/// The grammar's actions for types. Each leaves its result in `Builder::type`.
namespace schemacheck::grammar {

/// False for a name that is no type.
[[gnu::noinline]] bool add_named_type(Builder& builder, Group group);
[[gnu::noinline]] void add_class(Builder& builder, Group group);
[[gnu::noinline]] void add_tuple(Builder& builder, Group group);
/// `Future`, `RRef`, `Await`, `Dict` or `Union`.
[[gnu::noinline]] void add_container(Builder& builder, Group group);
[[gnu::noinline]] void set_list_size(Builder& builder);
[[gnu::cold, gnu::noinline]] void make_union_optional(Builder& builder);
/// Always false.
[[gnu::cold, gnu::noinline]] bool refuse_depth(Builder& builder);

inline std::uint32_t depth_limit(const ParseOptions& options) {
  constexpr std::uint32_t safe_for_the_stack = 256;
  return std::min(options.max_depth, safe_for_the_stack);
}

template <Role Wanted>
bool word_is(Builder& builder) {
  return builder.word->role == Wanted && !builder.is_failing;
}

inline bool word_starts_name(Builder& builder) {
  const Role role = builder.word->role;
  return role == Role::Type || role == Role::VersionedType || builder.word == &unknown_word;
}

inline bool token_is_torch(Builder& builder) { return builder.token_text() == "torch"; }
inline bool token_is_classes(Builder& builder) { return builder.token_text() == "classes"; }

/// Whether the last word is a whole built-in type that no option can change.
inline bool word_is_plain_type(Builder& builder, const char* next) {
  return builder.word->role == Role::Type && *next != '.' && builder.options.opaque_types.empty();
}

inline void start_slot(Builder& builder) { builder.list_size = 0; }

inline void add_leaf(Builder& builder, TypeKind kind, Span span) {
  // Inside parentheses PyTorch keeps only the fake type.
  if (builder.open_containers != 0) kind = schema::fake_kind_of(kind);
  builder.type =
      builder.nodes.add<schema::TypeNode>(span, kind, std::uint16_t{0}, schema::RefList{});
  builder.alias = 0;
}

inline void add_tensor(Builder& builder) { add_leaf(builder, TypeKind::Tensor, builder.token()); }

inline void add_plain_type(Builder& builder) {
  add_leaf(builder, builder.word->kind, builder.token());
}

inline bool wrap_type(Builder& builder, TypeKind kind) {
  const schema::TypeNode& inner = builder.type_node(builder.type);
  const auto depth = static_cast<std::uint16_t>(inner.depth + 1);
  if (builder.open_containers + depth > depth_limit(builder.options)) [[unlikely]] {
    return refuse_depth(builder);
  }
  const Span span{inner.span.begin, builder.token().end};
  builder.type =
      builder.nodes.add<schema::TypeNode>(span, kind, depth, schema::RefList{1, builder.type});
  return true;
}

inline bool make_list(Builder& builder) { return wrap_type(builder, TypeKind::List); }

inline bool make_optional(Builder& builder) {
  const TypeKind inner = builder.type_node(builder.type).kind;
  if (!wrap_type(builder, TypeKind::Optional)) return false;
  if (inner == TypeKind::Optional || inner == TypeKind::Union || inner == TypeKind::None)
      [[unlikely]] {
    make_union_optional(builder);
  }
  return true;
}

inline void push_type(Builder& builder) { builder.stack.add<Ref>(builder.type); }

}  // namespace schemacheck::grammar

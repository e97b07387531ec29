#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <schemacheck/schema.hpp>

/// A schema is one block of memory: a `SchemaNode`, the text, then the other nodes. Nodes refer to
/// each other by offset, so copying the bytes copies the schema.
namespace schemacheck::schema {

/// A node's offset in its block. No node but the `SchemaNode` lies at 0, so 0 means "none".
using Ref = std::uint32_t;

/// `first` is the node itself when there is just one, and otherwise an array of `Ref`.
struct RefList {
  std::uint32_t count;
  Ref first;
};

struct TextRef {
  std::uint32_t offset;
  std::uint32_t size;
};

struct TypeNode {
  Span span;
  TypeKind kind;
  std::uint16_t depth;  // levels as written, for the nesting limit
  union {
    RefList elements;
    TextRef name;  // where `has_name(kind)`
  };
};

constexpr bool has_name(TypeKind kind) {
  return kind == TypeKind::Variable || kind == TypeKind::Class || kind == TypeKind::Opaque;
}

constexpr TypeKind fake_kind_of(TypeKind kind) {
  const bool is_int = kind == TypeKind::SymInt || kind == TypeKind::ScalarType ||
                      kind == TypeKind::Layout || kind == TypeKind::MemoryFormat;
  return is_int ? TypeKind::Int : kind;
}

struct AliasSetNode {
  Span span;
  TextRef name;
};

/// An array of two or more sets is followed by the same sets sorted by name, for comparing.
struct AliasNode {
  Span span;
  RefList before;
  RefList after;
  Ref element;
  Ref previous_dropped;
  bool is_write;
};

/// An int64 or a double, kept at the block's alignment.
using ValueBits = std::array<std::uint32_t, 2>;

struct ValueNode {
  Span span;
  ValueKind kind;
  bool is_repeated;  // `elements.first` stands `elements.count` times
  ValueBits bits;
  union {
    RefList elements;
    TextRef string;
  };
};

struct ListSizeNode {
  Span span;
  std::int32_t value;
};

struct ArgumentNode {
  Span name;
  Ref type;
  Ref alias;
  Ref list_size;
  Ref value;
  bool is_kwarg_only;
};

struct SchemaNode {
  std::uint32_t block_size;
  std::uint32_t text_size;
  TextRef name;
  Span name_span;
  Span namespace_span;
  Span overload_span;
  Span arguments_span;
  Span returns_span;
  RefList arguments;
  RefList returns;
  RefList dropped_aliases;
  Dialect dialect;
  bool is_vararg;
  bool is_varret;
  bool is_mutable;
  bool has_opaque_type;  // so the options, and not the text alone, gave it its meaning
};

inline constexpr std::uint32_t text_offset = sizeof(SchemaNode);

template <typename Node>
const Node& node_at(const std::byte* block, Ref ref) {
  return *reinterpret_cast<const Node*>(block + ref);
}

template <typename Node>
const Node& node_at(detail::NodeRef node) {
  return node_at<Node>(node.block, node.offset);
}

inline std::string_view text_at(const std::byte* block, TextRef text) {
  return {reinterpret_cast<const char*>(block + text.offset), text.size};
}

constexpr TextRef text_of(Span span) { return {text_offset + span.begin, span.size()}; }

}  // namespace schemacheck::schema

namespace schemacheck::detail {

/// The library's own door to the private parts of the public classes.
struct Access {
  template <typename Item>
  static Range<Item> range(const std::byte* block, const schema::RefList& list,
                           bool is_repeated = false) {
    Range<Item> range;
    range.block_ = block;
    range.offsets_ = list.count <= 1 || is_repeated
                         ? &list.first
                         : &schema::node_at<schema::Ref>(block, list.first);
    range.size_ = list.count;
    range.stride_ = is_repeated ? 0 : 1;
    return range;
  }

  static schema::Ref ref(Type type) { return type.node_.offset; }
  static const schema::SchemaNode& root(const Schema& whole) {
    return schema::node_at<schema::SchemaNode>(whole.block_, 0);
  }
  static Schema adopt(std::byte* block) { return Schema(block); }
  static void rebind(const Schema& schema, std::byte* block) {
    const_cast<Schema&>(schema).block_ = block;
  }
};

}  // namespace schemacheck::detail

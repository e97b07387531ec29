#pragma once

#include "grammar/builder.hpp"

/// The grammar's actions for alias annotations. An annotation is built in place, as `alias`, and
/// takes the previous one, which belongs to the elements of a list, as its `element`.
namespace schemacheck::grammar {

[[gnu::noinline]] void add_fresh_alias(Builder& builder);
[[gnu::cold, gnu::noinline]] schema::RefList take_several_sets(Builder& builder, Group group);
/// Lists the annotations that PyTorch discards in the finished schema.
[[gnu::cold, gnu::noinline]] void list_dropped_aliases(Builder& builder);

inline schema::AliasNode& current_alias(Builder& builder) {
  return builder.nodes.at<schema::AliasNode>(builder.alias);
}

inline void open_alias(Builder& builder) {
  builder.alias = builder.nodes.add<schema::AliasNode>(builder.token(), schema::RefList{},
                                                       schema::RefList{}, builder.alias);
  if (builder.open_containers != 0) {
    current_alias(builder).previous_dropped = std::exchange(builder.last_dropped, builder.alias);
  }
}

inline void close_alias(Builder& builder) {
  current_alias(builder).span.end = builder.token().end;
  builder.type_node(builder.type).span.end = builder.token().end;
}

inline void mark_write(Builder& builder) { current_alias(builder).is_write = true; }

inline void add_set(Builder& builder) {
  builder.stack.add<Ref>(
      builder.nodes.add<schema::AliasSetNode>(builder.token(), schema::text_of(builder.token())));
}

inline schema::RefList take_sets(Builder& builder, Group group) {
  const bool is_single = builder.stack.size() - group.mark == sizeof(Ref);
  return is_single ? builder.take_group(group) : take_several_sets(builder, group);
}

inline void finish_before(Builder& builder, Group group) {
  const schema::RefList sets = take_sets(builder, group);
  current_alias(builder).before = sets;
  current_alias(builder).after = sets;
}

inline void finish_after(Builder& builder, Group group) {
  const schema::RefList sets = take_sets(builder, group);
  current_alias(builder).after = sets;
}

/// A list of annotated elements has an annotation even when none is written.
inline void imply_list_alias(Builder& builder) {
  if (builder.alias == 0) return;
  const Span nowhere{builder.token().end, builder.token().end};
  builder.alias =
      builder.nodes.add<schema::AliasNode>(nowhere, schema::RefList{}, schema::RefList{},
                                           builder.alias, Ref{0}, current_alias(builder).is_write);
}

}  // namespace schemacheck::grammar

#pragma once

#include "grammar/builder.hpp"

/// The grammar's actions for the operator's name, its arguments and its returns.
namespace schemacheck::grammar {

[[gnu::cold, gnu::noinline]] void join_spaced_name(Builder& builder);
[[gnu::cold, gnu::noinline]] void report_overload(Builder& builder);
[[gnu::cold, gnu::noinline]] void check_required_after_default(Builder& builder);
[[gnu::cold, gnu::noinline]] void check_ellipsis(Builder& builder, Group group);
[[gnu::cold, gnu::noinline]] void report_repeated_ellipsis(Builder& builder);

inline void set_name(Builder& builder) {
  schema::SchemaNode& schema = builder.schema();
  schema.name = schema::text_of(builder.token());
  schema.name_span = builder.token();
  schema.namespace_span = {builder.token().begin, builder.token().begin};
  schema.overload_span = {builder.token().end, builder.token().end};
}

/// The word taken for the name turns out to be the namespace.
inline void qualify_name(Builder& builder) {
  schema::SchemaNode& schema = builder.schema();
  schema.namespace_span = schema.name_span;
  schema.name_span.end = builder.token().end;
  schema.name = schema::text_of(schema.name_span);
  schema.overload_span = {builder.token().end, builder.token().end};
  if (builder.token().begin != schema.namespace_span.end + 2) [[unlikely]] {
    join_spaced_name(builder);
  }
}

inline void set_overload(Builder& builder) {
  builder.schema().overload_span = builder.token();
  const std::string_view overload = builder.token_text();
  if (overload == "default" || overload.starts_with("__")) [[unlikely]] {
    report_overload(builder);
  }
}

template <Place Entered>
void enter(Builder& builder) {
  builder.place = Entered;
}

inline void start_lone_return(Builder& builder, const char* at) {
  builder.place = Place::LoneReturn;
  builder.item = builder.offset_of(at);
}

inline void start_keywords(Builder& builder) { builder.is_kwarg_only = true; }

inline void add_ellipsis(Builder& builder) {
  if (!builder.ellipsis.empty()) [[unlikely]] {
    report_repeated_ellipsis(builder);
  }
  builder.ellipsis = builder.token();
}

inline void keep_name(Builder& builder) { builder.name = builder.token(); }

inline void leave_unnamed(Builder& builder) {
  builder.name = {builder.token().end, builder.token().end};
}

inline Ref push_item(Builder& builder, Ref value) {
  const Ref item = builder.nodes.add<schema::ArgumentNode>(
      builder.name, builder.type, builder.alias, builder.list_size, value, builder.is_kwarg_only);
  builder.stack.add<Ref>(item);
  return item;
}

inline void note_write(Builder& builder) {
  if (builder.alias != 0 && builder.nodes.at<schema::AliasNode>(builder.alias).is_write) {
    builder.schema().is_mutable = true;
  }
}

inline void add_required(Builder& builder) {
  if (builder.defaulted != 0 && !builder.is_kwarg_only) [[unlikely]] {
    check_required_after_default(builder);
  }
  note_write(builder);
  push_item(builder, 0);
}

inline void add_defaulted(Builder& builder) {
  note_write(builder);
  builder.defaulted = push_item(builder, builder.value);
}

inline void add_result(Builder& builder) { push_item(builder, 0); }

inline bool take_ellipsis(Builder& builder, Group group) {
  if (builder.ellipsis.empty()) return false;
  check_ellipsis(builder, group);
  builder.ellipsis = {};
  return true;
}

inline void finish_arguments(Builder& builder, Group group) {
  const bool is_vararg = take_ellipsis(builder, group);
  const schema::RefList arguments = builder.take_group(group);
  schema::SchemaNode& schema = builder.schema();
  schema.arguments = arguments;
  schema.arguments_span = {group.begin, builder.token().end};
  schema.is_vararg = is_vararg;
  builder.is_kwarg_only = false;
}

inline void finish_returns(Builder& builder, Group group) {
  const bool is_varret = take_ellipsis(builder, group);
  const schema::RefList returns = builder.take_group(group);
  schema::SchemaNode& schema = builder.schema();
  schema.returns = returns;
  schema.returns_span = {group.begin, builder.token().end};
  schema.is_varret = is_varret;
}

}  // namespace schemacheck::grammar

#include <bit>
#include <optional>

#include <schemacheck/format.hpp>

#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

static_assert(same_value(SCHEMACHECK_TYPE_MEMORY_FORMAT, TypeKind::MemoryFormat) &&
              same_value(SCHEMACHECK_VALUE_LIST, ValueKind::List));

/// A part of a schema is nothing but its `NodeRef`, which the handle carries.
template <typename Handle, typename Part>
Handle to_handle(Part part) {
  const auto node = std::bit_cast<detail::NodeRef>(part);
  return {node.block, node.offset};
}

template <typename Handle, typename Part>
Handle to_handle_or_null(std::optional<Part> part) {
  return part ? to_handle<Handle>(*part) : Handle{};
}

detail::NodeRef node_of(auto handle) {
  return {static_cast<const std::byte*>(handle.private_block), handle.private_offset};
}

schemacheck_view set_name(AliasSet set) { return to_c(set.name()); }

schemacheck_argument_info describe_argument(Argument argument) {
  return {.name = to_c(argument.name()),
          .span = to_c(argument.span()),
          .name_span = to_c(argument.name_span()),
          .type = to_handle<schemacheck_type>(argument.type()),
          .alias = to_handle_or_null<schemacheck_alias>(argument.alias()),
          .default_value = to_handle_or_null<schemacheck_value>(argument.default_value()),
          .list_size = argument.list_size().value_or(0),
          .has_alias = argument.alias().has_value(),
          .has_default = argument.default_value().has_value(),
          .has_list_size = argument.list_size().has_value(),
          .is_kwarg_only = argument.is_kwarg_only(),
          .is_write = argument.is_write()};
}

}  // namespace

schemacheck_status schemacheck_schema_describe(const schemacheck_schema* schema,
                                               schemacheck_schema_info* info) {
  const auto make = [&]() -> schemacheck_schema_info {
    const Schema& whole = schema->value;
    return {.text = to_c(whole.text()),
            .name = to_c(whole.name()),
            .namespace_name = to_c(whole.namespace_name()),
            .overload = to_c(whole.overload()),
            .span = to_c(whole.span()),
            .name_span = to_c(whole.name_span()),
            .overload_span = to_c(whole.overload_span()),
            .argument_count = whole.arguments().size(),
            .return_count = whole.returns().size(),
            .is_vararg = whole.is_vararg(),
            .is_varret = whole.is_varret(),
            .is_mutable = whole.is_mutable()};
  };
  return produce(info, make, schema);
}

schemacheck_status schemacheck_schema_argument(const schemacheck_schema* schema, size_t index,
                                               schemacheck_argument_info* info) {
  const auto items = [&] { return schema->value.arguments(); };
  return produce_item(info, items, index, describe_argument, schema);
}

schemacheck_status schemacheck_schema_return(const schemacheck_schema* schema, size_t index,
                                             schemacheck_argument_info* info) {
  const auto items = [&] { return schema->value.returns(); };
  return produce_item(info, items, index, describe_argument, schema);
}

schemacheck_status schemacheck_type_describe(schemacheck_type type, schemacheck_type_info* info) {
  const auto make = [part = Type(node_of(type))]() -> schemacheck_type_info {
    return {.kind = static_cast<schemacheck_type_kind>(part.kind()),
            .fake_kind = static_cast<schemacheck_type_kind>(part.fake_kind()),
            .name = to_c(part.name()),
            .spelling = to_c(part.spelling()),
            .span = to_c(part.span()),
            .element_count = part.elements().size()};
  };
  return produce(info, make, type.private_block);
}

schemacheck_status schemacheck_type_element(schemacheck_type type, size_t index,
                                            schemacheck_type* element) {
  const auto items = [&] { return Type(node_of(type)).elements(); };
  return produce_item(element, items, index, to_handle<schemacheck_type, Type>, type.private_block);
}

schemacheck_status schemacheck_type_torch_string(schemacheck_type type, schemacheck_string* text) {
  const auto make = [&] { return copy_to_c(torch_string(Type(node_of(type)))); };
  return produce(text, make, type.private_block);
}

schemacheck_status schemacheck_alias_describe(schemacheck_alias alias,
                                              schemacheck_alias_info* info) {
  const auto make = [part = Alias(node_of(alias))]() -> schemacheck_alias_info {
    return {.span = to_c(part.span()),
            .before_count = part.before().size(),
            .after_count = part.after().size(),
            .element = to_handle_or_null<schemacheck_alias>(part.element()),
            .has_element = part.element().has_value(),
            .is_write = part.is_write()};
  };
  return produce(info, make, alias.private_block);
}

schemacheck_status schemacheck_alias_before(schemacheck_alias alias, size_t index,
                                            schemacheck_view* name) {
  const auto items = [&] { return Alias(node_of(alias)).before(); };
  return produce_item(name, items, index, set_name, alias.private_block);
}

schemacheck_status schemacheck_alias_after(schemacheck_alias alias, size_t index,
                                           schemacheck_view* name) {
  const auto items = [&] { return Alias(node_of(alias)).after(); };
  return produce_item(name, items, index, set_name, alias.private_block);
}

schemacheck_status schemacheck_value_describe(schemacheck_value value,
                                              schemacheck_value_info* info) {
  const auto make = [part = Value(node_of(value))]() -> schemacheck_value_info {
    return {.kind = static_cast<schemacheck_value_kind>(part.kind()),
            .integer = part.integer(),
            .number = part.number(),
            .string = to_c(part.string()),
            .spelling = to_c(part.spelling()),
            .span = to_c(part.span()),
            .element_count = part.elements().size()};
  };
  return produce(info, make, value.private_block);
}

schemacheck_status schemacheck_value_element(schemacheck_value value, size_t index,
                                             schemacheck_value* element) {
  const auto items = [&] { return Value(node_of(value)).elements(); };
  return produce_item(element, items, index, to_handle<schemacheck_value, Value>,
                      value.private_block);
}

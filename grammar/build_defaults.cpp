#include "grammar/build_defaults.hpp"

#include <bit>

#include "grammar/advice/defaults.hpp"
#include "grammar/advice/draft.hpp"
#include "grammar/constants.hpp"
#include "grammar/literals.hpp"
#include "grammar/scan.hpp"

namespace schemacheck::grammar {
namespace {

using schema::ValueNode;

ValueNode& current_value(Builder& builder) { return builder.nodes.at<ValueNode>(builder.value); }

Value value_view(const Builder& builder) { return Value({builder.nodes.data(), builder.value}); }

/// The kind that decides how a single value is read: the argument's, or its list's element's.
const schema::TypeNode& value_type(const Builder& builder) {
  const schema::TypeNode& type = builder.type_node(builder.type);
  return type.kind == TypeKind::List ? builder.type_node(type.elements.first) : type;
}

bool takes_dtype_names(const Builder& builder) {
  const schema::TypeNode& type = value_type(builder);
  const bool is_optional = type.kind == TypeKind::Optional;
  return (is_optional ? builder.type_node(type.elements.first) : type).kind == TypeKind::ScalarType;
}

/// The kind of value that a list of this type holds; `None` if it cannot have a default.
ValueKind element_kind(TypeKind type) {
  switch (schema::fake_kind_of(type)) {
    case TypeKind::Int: return ValueKind::Int;
    case TypeKind::Float: return ValueKind::Float;
    case TypeKind::Bool: return ValueKind::Bool;
    case TypeKind::Complex: return ValueKind::Complex;
    default: return ValueKind::None;
  }
}

/// Whether the type or the value already has an error, so that a mismatch would be a guess.
bool is_unjudgeable(Builder& builder) {
  return builder.has_bad_type() || builder.last_error > current_value(builder).span.begin;
}

[[gnu::cold]] void report_mismatch(Builder& builder) {
  if (is_unjudgeable(builder)) return;
  builder.report(advice::unsuited_default(builder.type_view(builder.type), value_view(builder),
                                          builder.list_size != 0));
}

[[gnu::cold]] void report_element(Builder& builder) {
  if (is_unjudgeable(builder)) return;
  builder.report(advice::unsuited_element(builder.type_view(builder.type), value_view(builder)));
}

void make_device(Builder& builder) {
  const Value text = value_view(builder);
  const std::optional<DeviceName> device = read_device(text.string());
  if (!device) {
    if (!is_unjudgeable(builder)) builder.report(advice::unknown_device(text));
    return;
  }
  builder.require(device->type->releases, text.span(), "the device");
  ValueNode& value = current_value(builder);
  value.kind = ValueKind::Device;
  value.bits = std::bit_cast<ValueBits>(std::int64_t{device->index});
  value.string.size = static_cast<std::uint32_t>(device->type->name.size());
}

/// `int[2] x=1` stands for `[1, 1]`.
void repeat_value(Builder& builder) {
  const ValueNode value = current_value(builder);
  const ValueKind wanted = element_kind(value_type(builder).kind);
  const bool is_name =
      value.kind == ValueKind::Int && support::is_word_start(builder.text[value.span.begin]);
  if (builder.list_size == 0 || is_name || wanted == ValueKind::None) {
    report_mismatch(builder);
    return;
  }
  const auto size = builder.nodes.at<schema::ListSizeNode>(builder.list_size);
  const auto count = static_cast<std::uint32_t>(size.value);
  if (count != 0 && value.kind != wanted) {
    value.kind == ValueKind::None ? report_mismatch(builder) : report_element(builder);
  } else if (size.value < 0 || count > builder.options.max_repeat) {
    builder.report(advice::error(
        codes::repeat_too_large, size.span, "a default can be repeated at most {} times, not {}",
        builder.options.max_repeat, advice::quote(size.span.in(builder.text))));
  }
  builder.value = builder.nodes.add<ValueNode>(value.span, ValueKind::List, true, ValueBits{},
                                               schema::RefList{count, builder.value});
}

schema::TextRef resolve_escapes(Builder& builder, Span content) {
  const std::string_view text = content.in(builder.text);
  schema::TextRef resolved{builder.nodes.allocate(text.size()), 0};
  char* const out = &builder.nodes.at<char>(resolved.offset);
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      out[resolved.size++] = text[i];
    } else if (const std::optional<Escape> escape = read_escape(text.substr(i))) {
      out[resolved.size++] = escape->value;
      i += static_cast<std::uint32_t>(escape->length) - 1;
    } else {
      builder.report(advice::unknown_escape(text.substr(i), content.begin + i));
    }
  }
  return resolved;
}

}  // namespace

bool add_constant(Builder& builder) {
  const std::string_view name = builder.token_text();
  const Constant* constant = find_constant(general_constants, name);
  if (constant == nullptr && (takes_dtype_names(builder) || builder.has_bad_type())) {
    constant = find_constant(dtype_constants, name);
  }
  // `float("inf")` is one mistake, not the constant `float` and a stray parenthesis.
  if (constant == nullptr || *builder.token_end == '(') return false;
  if (!schema::covers(constant->releases, builder.options.torch)) [[unlikely]] {
    builder.require(constant->releases, builder.token(), "the constant");
    advice::offer_number(builder.errors.back(), *constant);
  }
  add_value(builder, ValueKind::Int, builder.token(), constant->value);
  return true;
}

void add_number(Builder& builder, Group group) {
  const Span span{group.begin, builder.token().end};
  const bool is_negative = span.begin != builder.token().begin;
  std::string_view text = builder.token_text();
  const TypeKind type = value_type(builder).kind;
  ValueKind kind = ValueKind::Int;
  if (type == TypeKind::Complex || text.back() == 'j') {
    kind = ValueKind::Complex;
    text.remove_suffix(1);  // PyTorch drops the last character, even when it is not a `j`
  } else if (type == TypeKind::Float ||
             std::ranges::any_of(text, [](char c) { return c == '.' || c == 'e'; })) {
    kind = ValueKind::Float;
  }

  if (kind == ValueKind::Int) {
    if (const auto integer = read_integer(text, is_negative)) {
      return add_value(builder, kind, span, *integer);
    }
  } else if (const auto number = read_double(text)) {
    return add_value(builder, kind, span, is_negative ? -*number : *number);
  }
  builder.report(advice::unreadable_number(kind, span, span.in(builder.text)));
  add_value(builder, kind, span, std::int64_t{0});
}

void add_string(Builder& builder) {
  const std::uint32_t quotes = quote_length(builder.token_text().data());
  const Span content{builder.token().begin + quotes, builder.token().end - quotes};
  const bool has_escapes = content.in(builder.text).find('\\') != std::string_view::npos;
  const schema::TextRef string =
      has_escapes ? resolve_escapes(builder, content) : schema::text_of(content);
  add_value(builder, ValueKind::String, builder.token(), std::int64_t{0});
  current_value(builder).string = string;
}

void add_stand_in_value(Builder& builder) {
  add_value(builder, ValueKind::None, {builder.item, builder.token().end}, std::int64_t{0});
}

void push_element(Builder& builder) {
  const ValueKind wanted = element_kind(value_type(builder).kind);
  if (current_value(builder).kind != wanted && wanted != ValueKind::None &&
      builder.type_node(builder.type).kind == TypeKind::List) [[unlikely]] {
    report_element(builder);
  }
  builder.stack.add<Ref>(builder.value);
}

void finish_list_default(Builder& builder, Group group) {
  const Span span{group.begin, builder.token().end};
  builder.value = builder.nodes.add<ValueNode>(span, ValueKind::List, false, ValueBits{},
                                               builder.take_group(group));
  if (builder.type_node(builder.type).kind != TypeKind::List ||
      element_kind(value_type(builder).kind) == ValueKind::None) [[unlikely]] {
    report_mismatch(builder);
  }
}

void finish_restricted_default(Builder& builder) {
  const ValueKind kind = current_value(builder).kind;
  switch (builder.type_node(builder.type).kind) {
    case TypeKind::Tensor:
    case TypeKind::Generator:
    case TypeKind::Quantizer:
      if (kind == ValueKind::None) return;
      break;
    case TypeKind::Device:
      if (kind == ValueKind::String) return make_device(builder);
      break;
    case TypeKind::List: return repeat_value(builder);
    default: break;
  }
  report_mismatch(builder);
}

}  // namespace schemacheck::grammar

#include "grammar/build_types.hpp"

#include <fmt/format.h>

#include "grammar/advice/draft.hpp"
#include "grammar/literals.hpp"
#include "grammar/unions.hpp"

namespace schemacheck::grammar {
namespace {

/// A dotted name without the blanks that may stand around its dots.
schema::TextRef compact_name(Builder& builder, Span span) {
  const std::string_view spelling = span.in(builder.text);
  if (spelling.find(' ') == std::string_view::npos) return schema::text_of(span);
  std::string name;
  for (Token token = next_token(builder.text, span.begin);
       !token.is(TokenKind::End) && token.span.begin < span.end;
       token = next_token(builder.text, token.span.end)) {
    name += token.text;
  }
  return builder.add_text(name);
}

void add_type_named(Builder& builder, TypeKind kind, Span span, schema::TextRef name) {
  add_leaf(builder, kind, span);
  builder.type_node(builder.type).name = name;
  if (kind == TypeKind::Opaque) builder.schema().has_opaque_type = true;
}

/// PyTorch's own operators may use type variables, which it tells by the first six bytes.
bool allows_variables(const Builder& builder) {
  return builder.options.dialect == Dialect::Script || builder.text.starts_with("aten::") ||
         builder.text.starts_with("prim::") ||
         schema::covers(schema::strict_type_variables, builder.options.torch);
}

bool is_torchgen_type(const Builder& builder, std::string_view name) {
  return builder.options.dialect == Dialect::Native &&
         (name == "DimVector" || name == "GraphModule");
}

void check_key(Builder& builder, Type key) {
  switch (key.kind()) {
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Complex:
    case TypeKind::Bool:
    case TypeKind::Str:
    case TypeKind::Tensor:
    case TypeKind::Device:
    case TypeKind::Any: return;
    default: break;
  }
  if (builder.last_type_error > key.span().begin) return;
  builder.report_in_type(
      advice::error(codes::invalid_type, key.span(), "{} cannot be the key of a `Dict`",
                    advice::quote(key.spelling()))
          .help("a key is `int`, `float`, `complex`, `bool`, `str`, `Tensor`, `Device` or `Any`"));
}

void add_grouped_type(Builder& builder, TypeKind kind, Group group) {
  const Span span{group.begin, builder.token().end};
  builder.type =
      builder.nodes.add<schema::TypeNode>(span, kind, std::uint16_t{0}, builder.take_group(group));
  builder.alias = 0;
  std::uint16_t depth = 0;
  for (const Type element : builder.type_view(builder.type).elements()) {
    depth = std::max(depth, builder.type_node(detail::Access::ref(element)).depth);
  }
  builder.type_node(builder.type).depth = depth + 1;
}

void normalise(Builder& builder, UnionOutcome (*step)(Builder&)) {
  const Span span = builder.type_node(builder.type).span;
  if (builder.last_type_error > span.begin) return;
  const std::string_view spelling = span.in(builder.text);
  switch (step(builder)) {
    case UnionOutcome::Fine: break;
    case UnionOutcome::OneMember:
      builder.report_in_type(advice::error(codes::invalid_type, span,
                                           "{} holds only one type, and needs at least two",
                                           advice::quote(spelling))
                                 .help("write that one type by itself"));
      break;
    case UnionOutcome::TooManyMembers:
      builder.report_in_type(advice::error(codes::union_too_large, span,
                                           "this union has more than {} different members",
                                           builder.options.max_union_members));
      break;
    case UnionOutcome::TooMuchMerging:
      builder.report_in_type(
          advice::error(codes::union_too_large, span,
                        "the unions of this schema take too many comparisons to merge")
              .help("write each large union flat, with at most one `?`"));
      break;
  }
}

}  // namespace

bool add_named_type(Builder& builder, Group group) {
  const Span span{group.begin, builder.token().end};
  const bool is_dotted = span.begin != builder.token().begin;
  const schema::TextRef name_ref = compact_name(builder, span);
  const std::string_view name = schema::text_at(builder.nodes.data(), name_ref);
  const auto& opaque_types = builder.options.opaque_types;
  if (std::ranges::find(opaque_types, name) != opaque_types.end()) {
    builder.require(schema::opaque_types, span, "the opaque type");
    add_type_named(builder, TypeKind::Opaque, span, name_ref);
  } else if (!is_dotted && names_a_type(*builder.word)) {
    builder.require(builder.word->releases, span, "the type");
    add_plain_type(builder);
  } else if (is_torchgen_type(builder, name)) {
    add_type_named(builder, TypeKind::Opaque, span, name_ref);
  } else if (support::is_lower(name[0]) && allows_variables(builder)) {
    if (is_dotted && !schema::overlaps(schema::dotted_type_names, builder.options.torch))
      return false;
    if (is_dotted) builder.require(schema::dotted_type_names, span, "the dotted type variable");
    add_type_named(builder, TypeKind::Variable, span, name_ref);
  } else {
    return false;
  }
  return true;
}

void add_class(Builder& builder, Group group) {
  const Span span{group.begin, builder.token().end};
  add_type_named(builder, TypeKind::Class, span, compact_name(builder, span));
}

void add_tuple(Builder& builder, Group group) { add_grouped_type(builder, TypeKind::Tuple, group); }

void add_container(Builder& builder, Group group) {
  const Token keyword = next_token(builder.text, group.begin);
  const Word& word = keyword.word();
  builder.require(word.releases, keyword.span, "the type");
  add_grouped_type(builder, word.kind, group);
  if (word.role == Role::Dict) check_key(builder, builder.type_view(builder.type).elements()[0]);
  if (word.role == Role::Union) normalise(builder, normalise_union);
}

void make_union_optional(Builder& builder) { normalise(builder, normalise_optional); }

void set_list_size(Builder& builder) {
  const std::optional<std::int64_t> size = read_integer(builder.token_text(), false);
  if (!size) {
    builder.report_in_type(advice::error(codes::invalid_number, builder.token(),
                                         "expected a list size below 2^63, found {}",
                                         advice::quote(builder.token_text())));
  }
  // PyTorch narrows the size without a check.
  builder.list_size = builder.nodes.add<schema::ListSizeNode>(
      builder.token(), static_cast<std::int32_t>(size.value_or(0)));
}

bool refuse_depth(Builder& builder) {
  // Of a `[]` suffix, the grammar has just read the `]`.
  const Tokens& tokens = builder.tokens();
  Span span = builder.token();
  std::size_t index = tokens.index_at(span.begin);
  if (tokens[index].is(']')) {
    while (index > 0 && !tokens[index].is('[')) --index;
    span.begin = tokens[index].span.begin;
  }
  if (!builder.is_failing) {
    builder.report_in_type(advice::error(codes::nesting_too_deep, span,
                                         "this type is nested more than {} levels deep",
                                         depth_limit(builder.options))
                               .note("each container, `[]` and `?` is one level"));
  }
  builder.is_failing = true;
  return false;
}

}  // namespace schemacheck::grammar

#include <schemacheck/argument.hpp>

#include <algorithm>
#include <bit>

#include "schema/nodes.hpp"

namespace schemacheck {
namespace {

using schema::AliasNode;
using schema::AliasSetNode;
using schema::ArgumentNode;
using schema::ListSizeNode;
using schema::node_at;
using schema::ValueNode;

template <typename View>
std::optional<View> view_if_present(const std::byte* block, schema::Ref ref) {
  if (ref == 0) return std::nullopt;
  return View({block, ref});
}

schema::RefList sorted_twin(schema::RefList written) {
  if (written.count > 1) written.first += written.count * std::uint32_t{sizeof(schema::Ref)};
  return written;
}

bool same_sets(const std::byte* left_block, schema::RefList left, const std::byte* right_block,
               schema::RefList right) {
  return std::ranges::equal(detail::Access::range<AliasSet>(left_block, sorted_twin(left)),
                            detail::Access::range<AliasSet>(right_block, sorted_twin(right)), {},
                            &AliasSet::name, &AliasSet::name);
}

}  // namespace

std::string_view AliasSet::name() const noexcept {
  return schema::text_at(node_.block, node_at<AliasSetNode>(node_).name);
}

Span AliasSet::span() const noexcept { return node_at<AliasSetNode>(node_).span; }

bool Alias::is_write() const noexcept { return node_at<AliasNode>(node_).is_write; }

Range<AliasSet> Alias::before() const noexcept {
  return detail::Access::range<AliasSet>(node_.block, node_at<AliasNode>(node_).before);
}

Range<AliasSet> Alias::after() const noexcept {
  return detail::Access::range<AliasSet>(node_.block, node_at<AliasNode>(node_).after);
}

std::optional<Alias> Alias::element() const noexcept {
  return view_if_present<Alias>(node_.block, node_at<AliasNode>(node_).element);
}

Span Alias::span() const noexcept { return node_at<AliasNode>(node_).span; }

bool Alias::operator==(const Alias& other) const noexcept {
  const auto& left = node_at<AliasNode>(node_);
  const auto& right = node_at<AliasNode>(other.node_);
  return left.is_write == right.is_write &&
         same_sets(node_.block, left.before, other.node_.block, right.before) &&
         same_sets(node_.block, left.after, other.node_.block, right.after) &&
         element() == other.element();
}

ValueKind Value::kind() const noexcept { return node_at<ValueNode>(node_).kind; }

std::int64_t Value::integer() const noexcept {
  if (kind() == ValueKind::Float || kind() == ValueKind::Complex) return 0;
  return std::bit_cast<std::int64_t>(node_at<ValueNode>(node_).bits);
}

double Value::number() const noexcept {
  if (kind() != ValueKind::Float && kind() != ValueKind::Complex) return 0;
  return std::bit_cast<double>(node_at<ValueNode>(node_).bits);
}

std::string_view Value::string() const noexcept {
  if (kind() != ValueKind::String && kind() != ValueKind::Device) return {};
  return schema::text_at(node_.block, node_at<ValueNode>(node_).string);
}

Range<Value> Value::elements() const noexcept {
  const auto& node = node_at<ValueNode>(node_);
  if (node.kind != ValueKind::List) return {};
  return detail::Access::range<Value>(node_.block, node.elements, node.is_repeated);
}

Span Value::span() const noexcept { return node_at<ValueNode>(node_).span; }

std::string_view Value::spelling() const noexcept {
  return schema::text_at(node_.block, schema::text_of(span()));
}

bool Value::operator==(const Value& other) const noexcept {
  return kind() == other.kind() && integer() == other.integer() && number() == other.number() &&
         string() == other.string() && std::ranges::equal(elements(), other.elements());
}

std::string_view Argument::name() const noexcept {
  return schema::text_at(node_.block, schema::text_of(name_span()));
}

Span Argument::name_span() const noexcept { return node_at<ArgumentNode>(node_).name; }

Type Argument::type() const noexcept {
  return Type({node_.block, node_at<ArgumentNode>(node_).type});
}

std::optional<std::int32_t> Argument::list_size() const noexcept {
  const schema::Ref size = node_at<ArgumentNode>(node_).list_size;
  if (size == 0) return std::nullopt;
  return node_at<ListSizeNode>(node_.block, size).value;
}

Span Argument::list_size_span() const noexcept {
  const schema::Ref size = node_at<ArgumentNode>(node_).list_size;
  return size == 0 ? Span{} : node_at<ListSizeNode>(node_.block, size).span;
}

std::optional<Alias> Argument::alias() const noexcept {
  return view_if_present<Alias>(node_.block, node_at<ArgumentNode>(node_).alias);
}

std::optional<Value> Argument::default_value() const noexcept {
  return view_if_present<Value>(node_.block, node_at<ArgumentNode>(node_).value);
}

bool Argument::is_kwarg_only() const noexcept { return node_at<ArgumentNode>(node_).is_kwarg_only; }

bool Argument::is_write() const noexcept {
  const schema::Ref alias = node_at<ArgumentNode>(node_).alias;
  return alias != 0 && node_at<AliasNode>(node_.block, alias).is_write;
}

Span Argument::span() const noexcept {
  const std::optional<Value> value = default_value();
  return {type().span().begin, value ? value->span().end : name_span().end};
}

bool Argument::operator==(const Argument& other) const noexcept {
  return name() == other.name() && type() == other.type() && list_size() == other.list_size() &&
         default_value() == other.default_value() && is_kwarg_only() == other.is_kwarg_only() &&
         alias() == other.alias();
}

}  // namespace schemacheck

#include <schemacheck/type.hpp>

#include <algorithm>
#include <array>

#include "schema/nodes.hpp"

namespace schemacheck {
namespace {

constexpr std::array<TypeKind, 3> numeric_kinds{TypeKind::Int, TypeKind::Float, TypeKind::Complex};

bool has_member(Type a_union, TypeKind kind) {
  return std::ranges::any_of(a_union.elements(), [&](Type type) { return type.kind() == kind; });
}

bool holds_all_numbers(Type a_union) {
  return std::ranges::all_of(numeric_kinds,
                             [&](TypeKind kind) { return has_member(a_union, kind); });
}

bool is_scalar_union(Type type) {
  return type.kind() == TypeKind::Union && type.elements().size() == numeric_kinds.size() &&
         holds_all_numbers(type);
}

bool have_same_members(Range<Type> left, Range<Type> right) {
  return left.size() == right.size() && std::ranges::all_of(left, [&](Type member) {
           return std::find(right.begin(), right.end(), member) != right.end();
         });
}

bool fits_a_member(Type type, Type a_union) {
  if (type.kind() == TypeKind::Scalar) return holds_all_numbers(a_union);
  return std::ranges::any_of(a_union.elements(),
                             [&](Type member) { return type.is_subtype_of(member); });
}

bool has_covariant_elements(TypeKind kind) {
  return kind == TypeKind::Tuple || kind == TypeKind::Future || kind == TypeKind::Await ||
         kind == TypeKind::Optional;
}

}  // namespace

TypeKind Type::kind() const noexcept { return schema::node_at<schema::TypeNode>(node_).kind; }

TypeKind Type::fake_kind() const noexcept { return schema::fake_kind_of(kind()); }

std::string_view Type::name() const noexcept {
  const auto& node = schema::node_at<schema::TypeNode>(node_);
  return schema::has_name(node.kind) ? schema::text_at(node_.block, node.name) : std::string_view();
}

Range<Type> Type::elements() const noexcept {
  const auto& node = schema::node_at<schema::TypeNode>(node_);
  if (schema::has_name(node.kind)) return {};
  return detail::Access::range<Type>(node_.block, node.elements);
}

Span Type::span() const noexcept { return schema::node_at<schema::TypeNode>(node_).span; }

std::string_view Type::spelling() const noexcept {
  return schema::text_at(node_.block, schema::text_of(span()));
}

bool Type::operator==(const Type& other) const noexcept {
  if (fake_kind() != other.fake_kind()) {
    return (kind() == TypeKind::Scalar && is_scalar_union(other)) ||
           (other.kind() == TypeKind::Scalar && is_scalar_union(*this));
  }
  if (kind() == TypeKind::Class) return name() == other.name();
  if (kind() == TypeKind::Union) return have_same_members(elements(), other.elements());
  return std::ranges::equal(elements(), other.elements());
}

bool Type::is_subtype_of(Type other) const noexcept {
  const TypeKind own = fake_kind();
  const TypeKind wanted = other.fake_kind();
  if (wanted == TypeKind::Any) return true;
  if (own == TypeKind::Union) {
    return std::ranges::all_of(elements(), [&](Type type) { return type.is_subtype_of(other); });
  }
  if (own == wanted) {
    if (!has_covariant_elements(own)) return *this == other;
    return std::ranges::equal(elements(), other.elements(),
                              [](Type left, Type right) { return left.is_subtype_of(right); });
  }
  switch (wanted) {
    case TypeKind::Optional: return own == TypeKind::None || is_subtype_of(other.elements()[0]);
    case TypeKind::Union:
      if (own != TypeKind::Optional) return fits_a_member(*this, other);
      return has_member(other, TypeKind::None) && fits_a_member(elements()[0], other);
    case TypeKind::Scalar: return std::ranges::find(numeric_kinds, own) != numeric_kinds.end();
    case TypeKind::AnyClass: return own == TypeKind::Class;
    default: return false;
  }
}

}  // namespace schemacheck

#include <schemacheck/schema.hpp>

#include <algorithm>
#include <cstring>

#include "schema/nodes.hpp"

namespace schemacheck {
namespace {

const schema::SchemaNode& root(const std::byte* block) {
  return schema::node_at<schema::SchemaNode>(block, 0);
}

std::size_t mix(std::size_t seed, std::size_t value) {
  return (seed ^ value) * 0x9E3779B1U + (seed >> 15U);
}

std::size_t hash_of(Type type) {
  // A union can equal `Scalar`, and equal unions can differ in order, so members are left out.
  if (type.kind() == TypeKind::Union) return static_cast<std::size_t>(TypeKind::Scalar);
  auto hash = static_cast<std::size_t>(type.fake_kind());
  for (const Type element : type.elements()) hash = mix(hash, hash_of(element));
  return hash;
}

}  // namespace

Schema::Schema(const Schema& other)
    : block_(static_cast<std::byte*>(::operator new(root(other.block_).block_size))) {
  std::memcpy(block_, other.block_, root(other.block_).block_size);
}

std::string_view Schema::text() const noexcept {
  return schema::text_at(block_, {schema::text_offset, root(block_).text_size});
}

Dialect Schema::dialect() const noexcept { return root(block_).dialect; }

Span Schema::span() const noexcept { return {name_span().begin, returns_span().end}; }

std::string_view Schema::name() const noexcept {
  return schema::text_at(block_, root(block_).name);
}

Span Schema::name_span() const noexcept { return root(block_).name_span; }

std::string_view Schema::namespace_name() const noexcept {
  return schema::text_at(block_, schema::text_of(namespace_span()));
}

Span Schema::namespace_span() const noexcept { return root(block_).namespace_span; }

std::string_view Schema::base_name() const noexcept {
  std::string_view base = name();
  if (!namespace_span().empty()) base.remove_prefix(namespace_span().size() + 2);
  return base;
}

std::string_view Schema::overload() const noexcept {
  return schema::text_at(block_, schema::text_of(overload_span()));
}

Span Schema::overload_span() const noexcept { return root(block_).overload_span; }

Range<Argument> Schema::arguments() const noexcept {
  return detail::Access::range<Argument>(block_, root(block_).arguments);
}

Span Schema::arguments_span() const noexcept { return root(block_).arguments_span; }

Range<Argument> Schema::returns() const noexcept {
  return detail::Access::range<Argument>(block_, root(block_).returns);
}

Span Schema::returns_span() const noexcept { return root(block_).returns_span; }

bool Schema::is_vararg() const noexcept { return root(block_).is_vararg; }

bool Schema::is_varret() const noexcept { return root(block_).is_varret; }

bool Schema::is_mutable() const noexcept { return root(block_).is_mutable; }

Range<Alias> Schema::dropped_aliases() const noexcept {
  return detail::Access::range<Alias>(block_, root(block_).dropped_aliases);
}

bool Schema::operator==(const Schema& other) const noexcept {
  return name() == other.name() && overload() == other.overload() &&
         is_vararg() == other.is_vararg() && is_varret() == other.is_varret() &&
         std::ranges::equal(arguments(), other.arguments()) &&
         std::ranges::equal(returns(), other.returns());
}

std::size_t Schema::hash() const noexcept {
  const std::hash<std::string_view> hash_text;
  std::size_t hash = mix(hash_text(name()), hash_text(overload()));
  for (const Range<Argument> list : {arguments(), returns()}) {
    hash = mix(hash, list.size());
    for (const Argument argument : list) {
      hash = mix(mix(hash, hash_text(argument.name())), hash_of(argument.type()));
    }
  }
  return hash;
}

}  // namespace schemacheck

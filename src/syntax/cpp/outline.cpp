#include "syntax/cpp/outline.hpp"

#include <algorithm>

#include "syntax/cpp/stream.hpp"

namespace schemacheck::syntax::cpp {

std::span<const Declaration* const> Outline::named(std::string_view name) const {
  const auto* found = by_name.find(name);
  return found != nullptr ? *found : std::span<const Declaration* const>();
}

const Path& Outline::scope_at(std::uint32_t offset) const {
  const auto is_open = [&](const Region& region) { return region.span.begin <= offset; };
  auto region = std::ranges::partition_point(regions, is_open) - 1;
  while (region != regions.begin() && region->span.end <= offset)
    region = regions.begin() + region->parent;
  return region->scope;
}

Expansion parameters_of(const Unit& unit, const Declaration& function) {
  const Tokens written = function.head.parameters;
  if (written.size() != 1 || written[0].kind != TokenKind::Unread)
    return {{written.begin(), written.end()}, {}};
  constexpr std::size_t budget = 8192;  // since each registration may ask for hundreds of lists
  Expansion expansion;
  if (!expand_body(unit, written[0].span, expansion, budget) || expansion.is_cut) {
    expansion.tokens.assign(1, written[0]);
    expansion.is_cut = true;
  }
  expansion.tokens.shrink_to_fit();
  return expansion;
}

}  // namespace schemacheck::syntax::cpp

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <schemacheck/schema.hpp>

#include "support/finding.hpp"

namespace schemacheck::checker {

/// The eight bytes that are kept of each schema in a list, to find duplicates.
struct OperatorKey {
  OperatorKey() = default;
  /// `schema` starts at `schema_offset` in the list.
  OperatorKey(const Schema& schema, std::uint32_t schema_offset);

  std::uint32_t hash = 0;  // of name and overload; 0 only in a free slot
  std::uint32_t offset = 0;
};

/// A `duplicate-operator` finding for each repeat among the keys of a list's parts, in text order.
std::vector<support::Finding> find_duplicates(support::FileId file, std::string_view text,
                                              std::span<const std::vector<OperatorKey>> parts);

}  // namespace schemacheck::checker

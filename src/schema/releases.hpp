#pragma once

#include <string>

#include <schemacheck/options.hpp>

namespace schemacheck::schema {

inline constexpr TorchRange all_releases{oldest_torch, newest_torch};
constexpr TorchRange since(TorchVersion first) { return {first, newest_torch}; }
constexpr TorchRange until(TorchVersion last) { return {oldest_torch, last}; }

// The releases that have each feature of the grammar. Type names, constants and devices carry
// their own range in their tables.
inline constexpr TorchRange strict_type_variables = until({2, 3});
inline constexpr TorchRange dotted_type_names = since({2, 10});
inline constexpr TorchRange opaque_types = since({2, 10});

constexpr bool covers(TorchRange feature, TorchRange wanted) {
  return feature.oldest <= wanted.oldest && wanted.newest <= feature.newest;
}

constexpr bool overlaps(TorchRange feature, TorchRange wanted) {
  return feature.oldest <= wanted.newest && wanted.oldest <= feature.newest;
}

/// `2.8` or `2.4 to 2.14`.
std::string describe(TorchRange range);
/// The releases in `wanted` that lack `feature`, such as `2.4 to 2.8 and 2.13`.
std::string describe_lacking(TorchRange feature, TorchRange wanted);

}  // namespace schemacheck::schema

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

/// The one known release of 1.x is followed by 2.0.
constexpr TorchVersion next_release(TorchVersion release) {
  return release == oldest_torch
             ? TorchVersion{2, 0}
             : TorchVersion{release.major_number,
                            static_cast<std::uint8_t>(release.minor_number + 1)};
}

constexpr TorchVersion previous_release(TorchVersion release) {
  return release.minor_number == 0
             ? oldest_torch
             : TorchVersion{release.major_number,
                            static_cast<std::uint8_t>(release.minor_number - 1)};
}

/// `2.8`.
std::string describe(TorchVersion release);
/// `2.8` or `2.4 to 2.14`.
std::string describe(TorchRange range);
/// The releases in `wanted` that lack `feature`, such as `2.4 to 2.8 and 2.13`.
std::string describe_lacking(TorchRange feature, TorchRange wanted);

}  // namespace schemacheck::schema

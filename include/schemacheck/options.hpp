#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/export.hpp>

namespace schemacheck {

enum class Dialect : std::uint8_t {
  Library,  ///< What `m.def(schema)` and `Library.define` accept.
  Script,   ///< Adds type variables, as `torch._C.parse_schema` does.
  Native,   ///< `native_functions.yaml`: `validate` adds torchgen's rules.
};

/// A PyTorch release, such as {2, 8}.
struct TorchVersion {
  std::uint8_t major_number = 0;
  std::uint8_t minor_number = 0;

  friend constexpr auto operator<=>(TorchVersion, TorchVersion) = default;
};

inline constexpr TorchVersion oldest_torch{1, 13};
inline constexpr TorchVersion newest_torch{2, 14};

/// The releases that a project supports, ends included. A schema must suit all of them.
struct TorchRange {
  TorchVersion oldest = newest_torch;
  TorchVersion newest = newest_torch;

  friend constexpr bool operator==(TorchRange, TorchRange) = default;
};

/// Reads `2.8`, `2.8.0+cu128` or `2.4..2.14`. Empty for other text, unknown releases and reversed
/// ranges.
SCHEMACHECK_API std::optional<TorchRange> parse_torch_range(std::string_view text) noexcept;

struct SCHEMACHECK_ABI_TAG ParseOptions {
  Dialect dialect = Dialect::Library;
  TorchRange torch{};
  /// Names, possibly dotted, that the process registers as opaque types.
  std::vector<std::string> opaque_types{};

  /// The longest schema, in bytes. Values above 16 MiB count as 16 MiB.
  std::uint32_t max_bytes = 64 * 1024;
  /// Levels of containers and of `[]` and `?` suffixes in one type. Values above 256 count as 256.
  std::uint32_t max_depth = 64;
  /// The largest N for which `int[N] x=1` may repeat its default.
  std::uint32_t max_repeat = 1024;
  /// Different types in one `Union`. Merging them takes time that grows with the square of this.
  std::uint32_t max_union_members = 128;
};

}  // namespace schemacheck

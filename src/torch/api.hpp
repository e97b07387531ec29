#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>

#include "schema/releases.hpp"

namespace schemacheck::torch {

/// The releases that have a name of the registration API; empty if none has it. Names look like
/// `library.custom_op`, `library.custom_op(tags=)`, `Library.impl`, `Tag.out` and `TORCH_BOX`.
std::optional<TorchRange> releases_with(std::string_view name);

/// The rest of each name that starts with `prefix`.
std::vector<std::string_view> api_names(std::string_view prefix);

/// The name in that table for a dotted one such as `torch.library.custom_op`; otherwise empty.
std::string_view api_name(std::string_view dotted);

/// The release that a version such as `2.4.0.dev` belongs to, whether it is a known one or not.
std::optional<TorchVersion> leading_release(std::string_view version);

using schema::next_release;
using schema::previous_release;

/// What the conditions around some code say about the releases that run it.
struct ReleaseGuard {
  TorchRange releases = schema::all_releases;  // none, if the ends are reversed
  /// A condition may depend on the release in a way that is not understood.
  bool is_doubtful = false;

  /// Both guards hold.
  ReleaseGuard& operator&=(const ReleaseGuard& other);

  [[nodiscard]] bool admits_any(TorchRange supported) const;
  /// The supported releases that surely pass the guard. If there is none, the nearest that does.
  [[nodiscard]] TorchRange narrow(TorchRange supported) const;

  friend bool operator==(const ReleaseGuard&, const ReleaseGuard&) = default;
};

}  // namespace schemacheck::torch

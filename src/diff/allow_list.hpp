#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diff/outcome.hpp"
#include "settings/allowance.hpp"
#include "workspace/glob_index.hpp"

namespace schemacheck::diff {

/// Applies the settings' `allow-breaking` entries, and remembers which of them were of use.
class AllowList {
 public:
  AllowList(std::span<const settings::Allowance> entries, support::FileId file,
            std::string_view today);

  /// Turns a break that an entry covers into a note with the entry's reason.
  void apply(const std::string& operator_name, PlacedChange& change);
  /// A finding for each entry that has expired or covered nothing. It is only a note for an entry
  /// in `merged`, which the old version already had.
  [[nodiscard]] std::vector<support::Finding> stale_entries(
      std::span<const settings::Allowance> merged) const;

 private:
  [[nodiscard]] bool has_expired(const settings::Allowance& entry) const;

  std::span<const settings::Allowance> entries_;
  workspace::GlobIndex index_;
  std::vector<bool> used_;
  support::FileId file_;
  std::string_view today_;
};

}  // namespace schemacheck::diff

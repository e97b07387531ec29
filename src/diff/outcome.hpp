#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <schemacheck/compatibility.hpp>

#include "settings/allowance.hpp"
#include "support/finding.hpp"

namespace schemacheck::diff {

using support::Location;

/// A change, placed in the files.
struct PlacedChange {
  support::Finding finding;  // at the new version, where there is one; its first note is the advice
  std::optional<Location> before;
  std::optional<Location> after;
  bool breaking = false;  // with `--forward`, also a forward break
  bool breaks_forward = false;
  const settings::Allowance* allowance = nullptr;

  [[nodiscard]] bool fails() const { return breaking && allowance == nullptr; }
};

struct OperatorOutcome {
  std::string name;
  OperatorChange::Status status = OperatorChange::Status::Changed;
  /// Of several definitions, the first that differs.
  const Schema* before = nullptr;
  const Schema* after = nullptr;
  bool torch_backward = true;
  bool torch_forward = true;
  std::vector<PlacedChange> changes{};
  bool is_public = false;  // some definition is neither private nor a test's
  /// A version is known only by its Python signature, so its schema has stand-ins such as `Any`.
  bool is_approximate = false;

  [[nodiscard]] bool is_breaking() const;
  [[nodiscard]] bool breaks_forward() const;
  /// Whether it has a break that no allowance covers.
  [[nodiscard]] bool fails() const;
};

struct Summary {
  std::size_t old_schemas = 0;
  std::size_t new_schemas = 0;
  std::size_t skipped = 0;  // on the new side
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t changed = 0;
  std::size_t breaking = 0;  // operators that fail the run
  std::size_t allowed = 0;   // operators whose breaks are all allowed
  std::size_t errors = 0;    // this and the next count `Outcome::diagnostics`
  std::size_t warnings = 0;

  [[nodiscard]] bool found_nothing() const { return old_schemas + new_schemas + errors == 0; }
};

/// All that a comparison of two versions found. It points into the run and the settings.
struct Outcome {
  std::vector<OperatorOutcome> operators;
  /// Syntax errors, operators that could not be compared, and stale allowances.
  std::vector<support::Finding> diagnostics;
  Summary summary;
};

}  // namespace schemacheck::diff

#pragma once

#include <bitset>
#include <cstddef>
#include <span>
#include <string_view>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>

namespace schemacheck {

/// One kind of diagnostic. All its text is in static storage.
struct Rule {
  std::string_view code;
  std::string_view group;  ///< `parse`, `correctness`, `compile`, `registration`...
  Severity severity = Severity::Error;
  bool on_by_default = true;
  std::string_view summary;   ///< One line: what it fires on.
  std::string_view harm;      ///< What goes wrong in PyTorch.
  std::string_view bad;       ///< An example that fires it.
  std::string_view good;      ///< That example, repaired.
  std::string_view limits{};  ///< Where it stays quiet, or gives only a note.
  /// The codes, separated by spaces, of the rules that explain the same mistake better.
  std::string_view yields_to{};
};

/// Every rule, group by group.
SCHEMACHECK_API std::span<const Rule> rules() noexcept;
/// Null for an unknown code.
SCHEMACHECK_API const Rule* find_rule(std::string_view code) noexcept;

/// A choice of rules.
class SCHEMACHECK_API RuleSet {
 public:
  /// No rule.
  RuleSet() = default;
  static RuleSet defaults() noexcept;

  /// Each takes a code, a group or `all`. For any other name it changes nothing and returns false.
  bool enable(std::string_view name) noexcept;
  bool disable(std::string_view name) noexcept;
  [[nodiscard]] bool contains(std::string_view code) const noexcept;
  /// The same without a search, for the rule at a position in `rules()`.
  [[nodiscard]] bool contains_at(std::size_t position) const noexcept {
    return position < enabled_.size() && enabled_[position];
  }

 private:
  std::bitset<256> enabled_;  // by position in rules()
};

}  // namespace schemacheck

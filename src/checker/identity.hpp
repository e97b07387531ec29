#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "checker/subjects.hpp"

namespace schemacheck::checker {

/// Identifies a finding, together with its file and its rule. None of it depends on lines, layout
/// or the wording of a message.
struct Identity {
  std::string op;
  std::string kind{};
  std::string arguments{};  // that it stands in or names, sorted
  std::string words{};      // that it underlines

  friend auto operator<=>(const Identity&, const Identity&) = default;
};

/// Identifies the findings of a run, and points into it.
class Identities {
 public:
  explicit Identities(const Run& run) : run_(run), subjects_(run) {}

  Identity of(const support::Finding& finding);
  /// The identity in version 1 of the baseline: the last name of an operator or a function, and
  /// `words`.
  Identity in_version_1(const support::Finding& finding);

 private:
  /// Where each argument of a schema ends, and its name.
  using Arguments = std::vector<std::pair<std::uint32_t, std::string_view>>;

  const Subject* subject_of(const support::Finding& finding);
  std::string_view argument_at(const support::Finding& finding);
  /// Whether a name in a finding's message is an argument of the operator `op`.
  bool is_argument(std::string_view name, std::string_view op, const support::Finding& finding);

  const Run& run_;
  Subjects subjects_;
  std::unordered_map<const Subject*, Arguments> arguments_;
  /// Each operator's name without its namespace, with each of its arguments or with none.
  std::set<std::pair<std::string_view, std::string_view>> declared_;
};

}  // namespace schemacheck::checker

#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "checker/run.hpp"

namespace schemacheck::checker {

/// A schema, a registering statement, a call or the head of a bound function.
struct Subject {
  Span span;
  std::string_view name;  // of the operator or the function, as it is written
  Span statement{};       // what a suppression comment above it covers; empty if it is in none
  bool is_text = false;   // a schema, and so perhaps inside one long string
  std::string op{};       // its operator, with the namespace if the source spells that
};

/// `ns::op.overload` from a name or a schema. A namespace that the build gives is left out, as a
/// run may or may not find its value.
std::string spelt_name(std::string_view written, const registration::LibraryNamespace& library);

/// Says what the findings of a run are about. It points into the run.
class Subjects {
 public:
  explicit Subjects(const Run& run) : run_(run) {}

  /// The innermost subject around `span`, or null. In a list, `span` must be that of a finding.
  const Subject* around(support::FileId file, Span span);

 private:
  void add(support::Location where, std::string_view name, const std::string& op,
           support::Location statement, bool is_text = false);
  void add_sources();
  void add_list(support::FileId file);

  const Run& run_;
  bool has_sources_ = false;
  std::unordered_map<support::FileId, std::vector<Subject>> by_file_;  // outer ones first
  std::unordered_map<support::FileId, std::vector<std::uint32_t>> finding_starts_;  // in order
};

}  // namespace schemacheck::checker

#pragma once

#include <map>
#include <string>
#include <string_view>

#include <schemacheck/profile.hpp>

#include "project/project.hpp"
#include "report/places.hpp"
#include "report/text.hpp"

namespace schemacheck::report {

/// Gathers what is known about the operators of one run.
class Profiler {
 public:
  /// Both must outlive this object.
  Profiler(const project::Project& project, std::span<const File> files);

  /// An operator from a registry has no place: the `file` of its own and its reasons' is empty.
  OperatorProfile profile(const project::Operator& op);
  /// For an operator of a list, whose place the project does not know.
  OperatorProfile profile(const project::Operator& op, const FilePlace& place);

 private:
  BoundFunction describe(const project::Binding& binding);
  std::optional<Reason> why_not_followed(const project::Operator& op);
  void add_arguments(const project::Operator& op, OperatorProfile& profile);

  const project::Project& project_;
  Places places_;
  std::multimap<std::string_view, const project::Use*> calls_;  // by base name
};

/// The schema on the first line, and all else below it. Each line is printable, and ends.
std::string card_of(const OperatorProfile& profile, Palette palette = {});

/// The words of the JSON document.
std::string_view name_of(FileOperator::Origin origin);
std::string_view name_of(ResultProfile::Verdict verdict);
std::string_view name_of(BoundFunction::Role role);
std::string_view name_of(ArgumentProfile::Verdict verdict);

}  // namespace schemacheck::report

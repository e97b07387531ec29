#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <schemacheck/profile.hpp>

#include "project/project.hpp"
#include "workspace/source.hpp"

namespace schemacheck::checker {

/// Gathers what is known about the operators of one run.
class Profiler {
 public:
  using Locate = std::function<FilePlace(support::Location)>;

  /// The project and the files must outlive this object.
  Profiler(const project::Project& project, std::span<const workspace::File> files, Locate locate);

  /// An operator from a registry has no place: the `file` of its own and its reasons' is empty.
  OperatorProfile profile(const project::Operator& op);
  /// For an operator of a list, whose place the project does not know.
  OperatorProfile profile(const project::Operator& op, const FilePlace& place);

 private:
  BoundFunction describe(const project::Binding& binding);
  std::optional<Reason> why_not_followed(const project::Operator& op);
  void add_arguments(const project::Operator& op, OperatorProfile& profile);
  void add_results(const project::Operator& op, OperatorProfile& profile);

  const project::Project& project_;
  std::span<const workspace::File> files_;
  Locate locate_;
};

}  // namespace schemacheck::checker

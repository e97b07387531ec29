#pragma once

#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "crosscheck/operator_index.hpp"
#include "sources/cpp/functions.hpp"

namespace schemacheck::crosscheck {

/// A function that a binding's kernel may be.
struct Candidate {
  support::FileId file = 0;
  const sources::cpp::Function* function = nullptr;
};

/// A C++ `impl`, or a `def` with a kernel.
struct BoundKernel {
  support::FileId file = 0;
  const sources::KernelBinding* binding = nullptr;
  QualifiedName name{};
  /// The definitions that it may implement; none where the schema is inferred.
  std::vector<const Operator*> operators{};
};

/// The declarations of kernels, read from the project's files only as they are asked for.
class Declarations {
 public:
  Declarations(const Project& project, const OperatorIndex& index)
      : project_(project), index_(index) {}

  /// Looks for each kernel in the file that binds it.
  void search_own_files(const std::vector<BoundKernel>& kernels);
  /// Looks for the kernels in every C++ file.
  void search_all_files(const std::vector<const BoundKernel*>& kernels);

  /// The functions found so far that have the kernel's name and qualifiers, and that are nearest:
  /// those of other sub-projects count only if its own has none. Its own file's come first.
  [[nodiscard]] std::vector<Candidate> candidates(const BoundKernel& kernel) const;

 private:
  using Functions = std::vector<sources::cpp::Function>;

  const Project& project_;
  const OperatorIndex& index_;
  std::deque<sources::cpp::Function> functions_;
  std::map<std::pair<support::FileId, std::string_view>, std::vector<Candidate>> in_own_file_;
  std::map<std::string_view, std::vector<Candidate>> in_any_file_;
  std::map<const sources::KernelBinding*, Candidate> lambdas_;
};

}  // namespace schemacheck::crosscheck

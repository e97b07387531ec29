#pragma once

#include <set>
#include <span>
#include <vector>

#include "semantic/python/module.hpp"

namespace schemacheck::semantic::python {

/// From the root to a node.
using Path = std::span<const Syntax>;

/// The places in one file that test whether an operator is there, as `hasattr(torch.ops.a, "b")`
/// and a flag that is computed from it do.
class Probes {
 public:
  /// `operators` are the names that may lead to one, and `flags` those of other files' tests.
  Probes(const Module& module, std::span<const Syntax> operators, const Words& flags);

  [[nodiscard]] bool any_in(Syntax node) const;
  /// The variables and functions of the file that keep the answer.
  [[nodiscard]] const Words& flags() const { return flags_; }

 private:
  void add(Path path, bool is_test);
  void add_flags(Syntax statement, Path path);
  void add_flag(Syntax name);

  std::set<std::uint32_t> offsets_;
  Words flags_;
  std::vector<Word> worklist_;            // the flags whose uses are not yet among the offsets
  std::set<std::uint32_t> flag_setters_;  // the statements that `add_flags` has seen
};

/// `hasattr(x, ...)`, `dir(x)`, or `getattr(x, ...)` with a default.
bool is_presence_test(Syntax call);
/// The last names of the functions that ask PyTorch whether an operator is there.
inline constexpr std::string_view dispatcher_queries =
    "_dispatch_has_kernel _dispatch_find_schema_or_throw _dispatch_has_kernel_for_dispatch_key "
    "_dispatch_get_all_op_names _jit_get_operation _jit_get_schemas_for_operator";

}  // namespace schemacheck::semantic::python

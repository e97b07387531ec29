#pragma once

#include <set>
#include <span>
#include <vector>

#include "semantic/python/renamings.hpp"

namespace schemacheck::semantic::python {

/// From the root to a node.
using Path = std::span<const Syntax>;

/// The names in one file that may lead to an operator, and the places that test for one.
class Mentions {
 public:
  Mentions(const Module& module, std::span<const Renaming> renamings, const Candidates& candidates);

  /// In the order of the file.
  [[nodiscard]] const std::vector<Syntax>& names() const { return names_; }
  /// Whether the code depends on whether some operator is there, as `hasattr(torch.ops.a, "b")` and
  /// a flag that is computed from it do.
  [[nodiscard]] bool has_probe(Syntax node) const;
  /// The globals of which that holds.
  [[nodiscard]] const std::vector<Word>& global_probes() const { return global_probes_; }

 private:
  void add_probe(Path path, bool is_test);
  void add_flags(Syntax statement, Path path);
  void add_probe_name(Syntax name);

  const Module& module_;
  std::vector<Syntax> names_;
  std::set<std::uint32_t> probes_;  // their offsets
  Words probe_names_;
  Words unsearched_;  // those of `probe_names_` whose places are not yet in `probes_`
  std::set<std::uint32_t> flag_setters_;  // the statements that `add_flags` has seen
  std::vector<Word> global_probes_;
};

/// `hasattr(x, ...)`, `dir(x)`, or `getattr(x, ...)` with a default.
bool is_presence_test(Syntax call);

}  // namespace schemacheck::semantic::python

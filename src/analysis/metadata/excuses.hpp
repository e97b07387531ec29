#pragma once

#include <string>
#include <vector>

#include "analysis/metadata/outcomes.hpp"
#include "analysis/metadata/search.hpp"
#include "analysis/metadata/sides.hpp"

namespace schemacheck::analysis::metadata {

/// Tells a fault from a difference that an unstated precondition could explain.
class Excuses {
 public:
  /// `accepted` are the goals of an input that both sides accept.
  Excuses(const Sides& sides, Evaluation& evaluation, Search& search,
          std::span<const Goal> accepted)
      : sides_(sides), evaluation_(evaluation), search_(search), accepted_(accepted) {}

  /// Notes the dtypes and ranks that the kernel shows that it takes.
  void read_kernel(std::span<const NodeId> checks, std::span<const NodeId> dispatches);
  /// Empty for a fault. `witness` shows the difference, and may become a better input.
  std::string find(Input& witness, Question question);

 private:
  /// The kernel is seen to take inputs for which `subject` is that dtype.
  struct Taken {
    NodeId subject = 0;
    Word dtype = Word::Unset;
  };

  bool differs(const Input& input, Question question);
  /// Unless it is `exact`, the kernel's tests of sizes are left out.
  std::vector<Goal> goals_on_path(const Input& witness, bool is_exact);
  std::optional<Input> agreeing_input(const Input& witness, Question question,
                                      std::vector<Goal> goals, bool keeps_site);
  std::optional<Input> with_dtype(const Input& agreeing, std::size_t argument, Taken taken,
                                  Question question);
  std::optional<Input> other_dtype(const Input& agreeing, Question question);
  bool is_fixed_device(const Input& witness, Question question);

  const Sides& sides_;
  Evaluation& evaluation_;
  Search& search_;
  std::span<const Goal> accepted_;
  std::vector<Taken> dtypes_;
  std::vector<NodeId> ranks_;  // the kernel's tests for one, each of which counts as a branch
  bool has_given_up_ = false;  // in the latest search for an input that agrees
};

}  // namespace schemacheck::analysis::metadata

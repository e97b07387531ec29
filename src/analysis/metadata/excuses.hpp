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

  /// Notes the dtypes that the kernel shows that it takes, in the nodes from `first` to `end`.
  void read_dtypes(NodeId first, NodeId end, std::span<const NodeId> dispatches, bool is_whole);
  /// Empty for a fault. `witness` shows the difference on `path`, and may become a better input.
  std::string find(Input& witness, Question question, std::span<const NodeId> path);

 private:
  bool differs(const Input& input, Question question);
  std::optional<Input> agreeing_input(const Input& witness, Question question,
                                      std::span<const NodeId> path);
  std::optional<Input> other_dtype(const Input& agreeing, Question question);
  bool is_fixed_device(const Input& witness, Question question);

  const Sides& sides_;
  Evaluation& evaluation_;
  Search& search_;
  std::span<const Goal> accepted_;
  std::vector<std::pair<std::uint64_t, Word>> dtypes_;  // with the arguments that may have each
  bool takes_any_float_ = false;
};

}  // namespace schemacheck::analysis::metadata

#include <map>
#include <span>
#include <tuple>

#include "rules/project_rule.hpp"
#include "rules/registration/coinciding.hpp"
#include "rules/registration/duplicate_operator.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_operator_rule{
    .code = "duplicate-operator",
    .group = "registration",
    .summary = "One name and overload defined twice in one file",
    .harm =
        "PyTorch refuses the second definition, even an identical one, and the library fails "
        "to load.",
    .bad =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain(Tensor x, Tensor by) -> Tensor",
    .good =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain.Tensor(Tensor x, Tensor by) -> Tensor",
    .limits =
        "Quiet unless one definition runs whenever the other does: not across `#if` arms, "
        "conditions, functions, YAML sections or version ranges. A second `custom_op` replaces the "
        "first, and is a note.",
};

namespace {

void report_second_definition(const project::Operator& first, const project::Operator& second,
                              Reporter& reporter) {
  Report report = reporter.report(
      defined_twice(second.name.display(), second.name_where(), first.name_where()));
  if (first.definition->definer == extract::Definer::CustomOp &&
      second.definition->definer == extract::Definer::CustomOp) {
    report.harmless("a second `custom_op` replaces the first");
  }
}

void check_repeats(std::span<const project::Operator> same, Reporter& reporter) {
  using Scope = std::tuple<support::FileId, support::FileId, std::uint32_t>;
  std::map<Scope, Coinciding<project::Operator>> seen;
  for (const project::Operator& op : same) {
    if (op.is_from_registry() || op.origin() == extract::Origin::Signature) continue;
    // Libraries of unknown namespace are told apart by where they are introduced.
    const bool is_unknown = op.name.space.kind == project::Namespace::Kind::Unknown;
    const support::Location library =
        is_unknown ? op.definition->library.where : support::Location{};
    auto& earlier = seen[{op.unit, library.file, library.span.begin}];
    if (const project::Operator* first = earlier.add(op.definition->branches, op)) {
      report_second_definition(*first, op, reporter);
    }
  }
}

}  // namespace

void check_duplicate_operator(const project::Project& project, Reporter& reporter) {
  for_each_name(project, [&](std::span<const project::Operator> same) {
    if (same.size() > 1) check_repeats(same, reporter);
  });
}

}  // namespace schemacheck::detail::rules

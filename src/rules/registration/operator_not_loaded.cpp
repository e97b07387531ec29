#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule operator_not_loaded_rule{
    .code = "operator-not-loaded",
    .group = "registration",
    .severity = Severity::Warning,
    .summary =
        "A fake or a look-up at import, before the operator is defined or in builds that lack it",
    .harm =
        "`register_fake`, `register_autograd` and `torch.ops` need the operator to be defined "
        "already. Otherwise they raise, and the module cannot be imported.",
    .bad = R"py(# ops.py
torch.library.register_fake("lab::blur", lambda x: torch.empty_like(x))
torch.library.define("lab::blur", "(Tensor x) -> Tensor"))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor")
torch.library.register_fake("lab::blur", lambda x: torch.empty_like(x)))py",
    .limits =
        "Only code at the top level of a module is checked, outside every `if` and `try`. Some "
        "builds lack an operator if its only `def` is under an `#if` inside the library's block. "
        "That is not reported if the module is imported under a condition. A decorator that "
        "registers is also reported if it stands after a `return`.",
};

namespace {

/// A kernel makes the name known to the dispatcher, which is all that a fake needs.
bool may_follow_a_kernel(const project::Binding& fake, const project::Project& project) {
  const std::span<const project::Operator> same = project.find(fake.name);
  return same.size() == 1 && !same.front().is_from_registry() &&
         std::ranges::any_of(same.front().bindings, [&](const project::Binding* other) {
           if ((*other)->role != Role::Kernel) return false;
           if ((*other)->language == support::Language::Cpp)
             return (*other)->branches.size() < same.front().definition->branches.size();
           return other->unit != fake.unit ||
                  (*other)->statement.span.begin < fake->statement.span.begin;
         });
}

class LoadOrder {
 public:
  LoadOrder(const project::Project& project, Reporter& reporter)
      : project_(project), reporter_(reporter) {
    for (const project::Library& library : project.libraries())
      blocks_[library->library.where.file].push_back(&library);
  }

  /// `written` is the operator's name in a statement that needs it to be defined.
  void check(std::span<const project::Operator> same, support::Location written,
             std::string_view what) {
    if (same.size() != 1 || same.front().is_from_registry() ||
        project_.stands_alone(written.file) || !project_.python().runs_at_import(written))
      return;
    const project::Operator& op = same.front();
    const support::Location definition = op.definition->statement;
    const auto report = [&](std::string_view when) {
      return reporter_.report(written, fmt::format("importing this module {} {}{}", what,
                                                   support::quote(op.name.display()), when));
    };
    if (op.definition->definer != registration::Definer::Cpp) {
      if (definition.file != written.file || definition.span.begin < written.span.end ||
          !project_.python().runs_at_import(definition) || project_.could_define(op.name))
        return;
      report(" before it is defined").kind("order").also(op.name_where(), "defined here");
    } else if (is_in_some_builds(op)) {
      if (project_.could_define(op.name) ||
          project_.python().is_imported_conditionally(written.file))
        return;
      report(", which some builds lack")
          .kind("build")
          .also(op.name_where(), "defined under an `#if`")
          .help(fmt::format("ask first: `if hasattr(torch.ops.{}, \"{}\"):`", op.name.space.name,
                            op.name.base));
    } else if (asked_.insert(written.file).second) {
      if (const auto load = project_.python().later_load(written))
        report(" before its library is loaded").kind("order").also(*load, "loaded here");
    }
  }

 private:
  /// A block that is under the same `#if` is a back end of its own, with Python code to match.
  [[nodiscard]] bool is_in_some_builds(const project::Operator& op) {
    const registration::Definition& definition = *op.definition;
    return std::ranges::any_of(blocks_[definition.library.where.file],
                               [&](const project::Library* block) {
                                 return (*block)->library.where == definition.library.where &&
                                        (*block)->branches.size() < definition.branches.size();
                               });
  }

  const project::Project& project_;
  Reporter& reporter_;
  std::map<support::FileId, std::vector<const project::Library*>> blocks_;
  std::set<support::FileId> asked_;  // for a later load, which one finding in a file shows
};

}  // namespace

void check_operator_not_loaded(const project::Project& project, Reporter& reporter) {
  report_refusals(project, registration::Refusal::Kind::Unreachable, reporter);
  LoadOrder order(project, reporter);
  for (const project::Binding& binding : project.bindings()) {
    const bool needs_definition = binding->role == Role::Fake || binding->role == Role::Backward;
    const support::Location written = binding->op.written.location();
    // A wrapper in another file may ask for the operator in a way that is not understood.
    if (!needs_definition || binding->is_part_of_definition || binding->is_conditional ||
        binding->language != support::Language::Python || written.file != binding.unit)
      continue;
    if (binding->role == Role::Fake && may_follow_a_kernel(binding, project)) continue;
    order.check(project.find(binding.name), written,
                binding->role == Role::Fake ? "binds a fake to" : "binds a backward to");
  }
  for (const project::Use& use : project.uses()) {
    if (!use->is_spelt || use->is_guarded || use->may_raise) continue;
    order.check(project.overloads(use.name.space, use.name.base), use->callee, "looks up");
  }
}

}  // namespace schemacheck::detail::rules

#include <map>
#include <set>
#include <string>

#include <fmt/format.h>

#include "rules/namespaces.hpp"
#include "rules/other_packages.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unknown_operator_rule{
    .code = "unknown-operator",
    .group = "calls",
    .severity = Severity::Warning,
    .summary = "A name, overload or namespace that a caller looks up and nothing defines",
    .harm =
        "The lookup raises when it runs, which may be only on a rare path or "
        "on one device.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.bulr(image, 3))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.blur(image, 3))py",
    .limits =
        "It checks `torch.ops`, `findSchemaOrThrow` and the dispatcher calls of the stable ABI. A "
        "name that is one typing slip from a known one is reported in any namespace of the "
        "project. Another package may add any other name. So such a name is reported only if a "
        "registry has the whole namespace, or if whole folders are checked and the project owns "
        "the namespace. The project owns one that it creates with `TORCH_LIBRARY` or `\"DEF\"`. It "
        "also owns one that it fills only with fragments, unless a caller imports a package of "
        "that name, or half of the names are missing. A name is not reported if any caller guards "
        "it with `hasattr`, `findSchema` or `try`, or if a skipped definition could have it. It is "
        "a note if the file seems to call another package's build of a namespace such as `_C`, or "
        "if over 8 names "
        "are missing and fewer are defined.",
};

namespace {

/// What shows whether another package adds to a namespace of the project.
struct Filling {
  std::size_t defined = 0;
  std::set<std::string_view> absent{};  // names that are used
  bool is_imported = false;             // as a package, by a caller

  /// Whether the project seems to fill it alone, although it may not create it.
  [[nodiscard]] bool is_own() const { return !is_imported && defined > absent.size(); }
  /// So many names are no mistakes, even in a namespace that the project creates.
  [[nodiscard]] bool is_mostly_foreign() const {
    constexpr std::size_t most_mistakes = 8;
    return absent.size() > std::max(defined, most_mistakes);
  }
};

std::map<project::Namespace, Filling> fillings_of(const project::Project& project) {
  std::map<project::Namespace, Filling> all;
  for (const project::Operator& op : project.operators()) {
    if (!op.is_from_registry() && op.definition->definer != registration::Definer::Yaml)
      ++all[op.name.space].defined;
  }
  for (const project::Use& use : project.uses()) {
    Filling& filling = all[use.name.space];
    filling.is_imported |= use->imports_namesake;
    if (project.overloads(use.name.space, use.name.base).empty())
      filling.absent.insert(use.name.base);
  }
  return all;
}

class UnknownNames {
 public:
  UnknownNames(const project::Project& project, Reporter& reporter)
      : project_(project), reporter_(reporter), absent_(project), others_(project) {
    for (const project::Use& use : project.uses()) {
      if (use->is_guarded || use->may_raise) optional_.insert({use.name.space, use.name.base});
    }
    for_each_name(project, [&](std::span<const project::Operator> same) {
      const project::Namespace& space = same.front().name.space;
      if (space.kind == project::Namespace::Kind::Literal) spaces_.insert(space.name);
    });
  }

  void check(const project::Use& use) {
    project::QualifiedName name = use.name;
    if (!use->is_spelt || name.space.kind == project::Namespace::Kind::Unknown) return;
    if (optional_.contains({name.space, name.base})) return;
    const bool has_base = !project_.overloads(name.space, name.base).empty();
    if (has_base && name.overload.empty()) return;
    if (name.overload == "default") name.overload.clear();
    if (!project_.find(name).empty()) return;
    if (is_filled_by_torch(name.space) && !project_.is_in_registry(name.space)) return;
    if (project_.could_define_overload(name.space, name.base)) return;
    if (project_.in(name.space).empty()) return check_namespace(use);
    if (has_base) return check_overload(use, name);
    check_base(use, {name.space, name.base});
  }

 private:
  void check_namespace(const project::Use& use) {
    if (use.name.space.kind != project::Namespace::Kind::Literal) return;
    support::Suggester suggester(use.name.space.name);
    for (const std::string_view space : spaces_) suggester.consider(space);
    const std::optional<std::string_view> meant = suggester.best();
    if (!meant || !suggester.is_certain()) return;
    const auto found = project_.overloads(project::Namespace::literal(*meant), use.name.base);
    if (found.empty()) return;
    Report report = reporter_.report(
        use->op.written.location(),
        fmt::format("no operator is in the namespace {}", support::quote(use.name.space.name)));
    suggest(report, found.front(), *meant);
  }

  void check_overload(const project::Use& use, const project::QualifiedName& name) {
    if (is_filled_by_torch(name.space) && !absent_.is_closed(name.space)) return;
    const AbsentNames::Meant meant = absent_.meant_by(name);
    if (!meant.is_plain_slip && !is_surely_absent(name)) return;
    const support::MappedText& written = use->op.written;
    Report report = reporter_.report(
        written, whole(written),
        fmt::format("{} has no overload {}",
                    support::quote(project::QualifiedName{name.space, name.base}.display()),
                    support::quote(use.name.overload)));
    if (meant.op == nullptr) return;
    const project::QualifiedName& other = meant.op->name;
    suggest(report, *meant.op, other.overload.empty() ? other.base + ".default" : other.local());
  }

  void check_base(const project::Use& use, const project::QualifiedName& name) {
    const AbsentNames::Meant meant = absent_.meant_by(name);
    const Filling& filling = fillings_.at(name.space);
    const bool is_closed =
        absent_.is_closed(name.space) || (filling.is_own() && !is_filled_by_torch(name.space));
    if (!meant.is_plain_slip && !(is_closed && is_surely_absent(name))) return;
    const support::MappedText& written = use->op.written;
    Report report =
        reporter_.report(written, whole(written),
                         fmt::format("there is no operator {}", support::quote(name.display())));
    report.note(use->language == support::Language::Cpp
                    ? "the dispatcher throws when it is asked for it"
                    : "looking it up raises an `AttributeError`");
    if (!meant.is_plain_slip) {
      const bool is_foreign = filling.is_mostly_foreign() && !project_.is_in_registry(name.space);
      report.harmless(
          is_foreign
              ? "most names of the namespace are missing, so another package seems to add them"
              : others_.excuse(use));
    }
    if (meant.op != nullptr) suggest(report, *meant.op, meant.op->name.base);
  }

  [[nodiscard]] bool is_surely_absent(const project::QualifiedName& name) const {
    return (project_.is_whole() || project_.is_in_registry(name.space)) &&
           !project_.could_define(name);
  }

  const project::Project& project_;
  Reporter& reporter_;
  AbsentNames absent_;
  OtherPackages others_;
  std::map<project::Namespace, Filling> fillings_ = fillings_of(project_);
  std::set<project::QualifiedName> optional_;  // that some caller tests for
  std::set<std::string_view> spaces_;
};

}  // namespace

void check_unknown_operator(const project::Project& project, Reporter& reporter) {
  UnknownNames names(project, reporter);
  for (const project::Use& use : project.uses()) names.check(use);
}

}  // namespace schemacheck::detail::rules

#include "project/registration_rules.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "project/findings.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::project {
namespace {

using report::FileId;
using report::Finding;
using sources::Branch;
using sources::LibraryBlock;
using support::quote;

/// The most names compared for all suggestions of a run, which keeps it linear.
constexpr std::size_t suggestion_budget = 2'000'000;

/// Statements of one file, looked up by whether they surely run together with another.
class Coinciding {
 public:
  /// Records a statement, and returns an earlier one that runs whenever it does, or vice versa.
  std::optional<Span> add(const std::vector<Branch>& branches, Span span) {
    std::optional<Span> earlier;
    if (const auto deeper = by_prefix_.find(branches); deeper != by_prefix_.end()) {
      earlier = deeper->second;
    }
    for (std::vector<Branch> prefix = branches;; prefix.pop_back()) {
      if (const auto outer = by_path_.find(prefix); outer != by_path_.end())
        earlier = outer->second;
      by_prefix_.try_emplace(prefix, span);
      if (prefix.empty()) break;
    }
    by_path_.try_emplace(branches, span);
    return earlier;
  }

 private:
  std::map<std::vector<Branch>, Span> by_path_;
  std::map<std::vector<Branch>, Span> by_prefix_;
};

bool is_unconditional(const std::vector<Branch>& branches) {
  return std::all_of(branches.begin(), branches.end(), [](Branch arm) { return arm == Branch{}; });
}

/// What PyTorch prints after the name, in which a bare `!` and spacing no longer show.
std::string signature_of(const Schema& schema) {
  const std::string printed = torch_string(schema);
  return printed.substr(printed.find('('));
}

/// The first argument or return in which `schema` differs from `other`, or else its name.
Span first_difference(const Schema& schema, const Schema& other) {
  const auto compare = [](Range<Argument> mine, Range<Argument> theirs, Span all) {
    for (std::size_t i = 0; i < mine.size(); ++i) {
      if (i == theirs.size() || torch_string(mine[i]) != torch_string(theirs[i]) ||
          mine[i].is_kwarg_only() != theirs[i].is_kwarg_only()) {
        return std::optional(mine[i].span());
      }
    }
    return mine.size() == theirs.size() ? std::nullopt : std::optional(all);
  };
  return compare(schema.arguments(), other.arguments(), schema.arguments_span())
      .value_or(compare(schema.returns(), other.returns(), schema.returns_span())
                    .value_or(schema.name_span()));
}

class RegistrationChecker {
 public:
  RegistrationChecker(const Project& project, const OperatorIndex& index,
                      std::vector<Finding>& findings)
      : project_(project), index_(index), findings_(findings) {}

  void check() {
    if (project_.rules.contains("duplicate-operator")) check_duplicate_operators();
    if (project_.rules.contains("conflicting-definition")) check_conflicts();
    if (project_.rules.contains("duplicate-library")) check_duplicate_libraries();
    if (project_.rules.contains("impl-without-def")) check_impls();
  }

 private:
  struct Statement {
    Span name;
    const std::vector<Branch>* branches;
  };

  void check_duplicate_operators() {
    // Libraries of unknown namespace are told apart by where they are introduced.
    std::map<std::tuple<FileId, QualifiedName, std::uint32_t>, std::vector<Statement>> groups;
    const auto add = [&](FileId file, const QualifiedName& name, const auto& fact, Span span) {
      const bool is_unknown = name.space.kind == Namespace::Kind::Unknown;
      const std::uint32_t library = is_unknown ? fact.library.span.begin : 0;
      groups[{file, name, library}].push_back({span, &fact.branches});
    };
    for (const Operator& op : index_.all()) add(op.file, op.name, *op.definition, op.name_span());
    for_each_binding([&](FileId file, const sources::KernelBinding& binding) {
      if (!binding.infers_schema) return;
      add(file, name_of(file, binding), binding, binding.operator_name.span_in_file());
    });
    for (auto& [key, statements] : groups) {
      if (statements.size() > 1) report_duplicates(std::get<0>(key), std::get<1>(key), statements);
    }
  }

  void report_duplicates(FileId file, const QualifiedName& name,
                         std::vector<Statement>& statements) {
    std::stable_sort(statements.begin(), statements.end(),
                     [](const auto& a, const auto& b) { return a.name.begin < b.name.begin; });
    Coinciding seen;
    for (const Statement& statement : statements) {
      const std::optional<Span> first = seen.add(*statement.branches, statement.name);
      if (!first) continue;
      Finding& finding = add("duplicate-operator", file, statement.name,
                             fmt::format("{} is defined twice", quote(name.display())));
      finding.related.push_back({file, *first, "first defined here"});
      add_note(finding, Note::Kind::Help,
               "remove one definition, or give it an overload name such as `.out`");
    }
  }

  /// Whether the file creates the library that a namespace from the build names. Two such files
  /// belong to different extensions, as they could not be loaded into one.
  [[nodiscard]] bool creates_library(FileId file) const {
    const std::vector<LibraryBlock>& blocks = project_.files[file].facts.libraries;
    return std::any_of(blocks.begin(), blocks.end(), [](const LibraryBlock& block) {
      return block.kind == LibraryBlock::Kind::Def;
    });
  }

  void check_conflicts() {
    for (std::span<const Operator> rest = index_.all(); !rest.empty();) {
      const std::span<const Operator> same = index_.find(rest.front().name);
      rest = rest.subspan(same.size());
      const Namespace& space = same.front().name.space;
      if (same.front().file == same.back().file || space.kind == Namespace::Kind::Unknown) continue;
      report_conflicts(same);
    }
  }

  /// Holds each file against the first. Files agree if any of their variants do.
  void report_conflicts(std::span<const Operator> same) {
    const Operator& first = same.front();
    const bool is_from_build = first.name.space.kind == Namespace::Kind::FromBuild;
    std::set<std::string> signatures;
    std::map<FileId, const Operator*> differing;
    for (const Operator& op : same) {
      if (op.file == first.file) {
        signatures.insert(signature_of(*op.schema));
      } else if (signatures.contains(signature_of(*op.schema))) {
        differing[op.file] = nullptr;
      } else {
        differing.try_emplace(op.file, &op);
      }
    }
    for (const auto& [file, op] : differing) {
      if (!op || (is_from_build && creates_library(first.file) && creates_library(file))) continue;
      Finding& finding =
          add("conflicting-definition", file,
              op->definition->schema.to_file(first_difference(*op->schema, *first.schema)),
              fmt::format("{} is defined differently in another file", quote(op->name.display())));
      finding.related.push_back(
          {first.file,
           first.definition->schema.to_file(first_difference(*first.schema, *op->schema)),
           "the other definition differs here"});
    }
  }

  void check_duplicate_libraries() {
    std::map<Namespace, report::Related> unconditional;
    for (FileId file = 0; file < project_.files.size(); ++file) {
      std::map<Namespace, Coinciding> in_file;
      for (const LibraryBlock& block : project_.files[file].facts.libraries) {
        const Namespace space = index_.resolve(file, block.library, "").space;
        if (block.kind != LibraryBlock::Kind::Def || space.kind == Namespace::Kind::Unknown)
          continue;
        report::Related first{file, block.library.span, "first created here"};
        if (const std::optional<Span> earlier = in_file[space].add(block.branches, first.span)) {
          first.span = *earlier;
          report_duplicate_library(file, block, first);
        } else if (space.kind == Namespace::Kind::Literal && is_unconditional(block.branches)) {
          Namespace scoped = space;
          scoped.sub_project = index_.build_root(file).value_or("");
          const auto [entry, is_new] = unconditional.try_emplace(scoped, first);
          if (!is_new && !are_twins(entry->second.file, file)) {
            report_duplicate_library(file, block, entry->second);
          }
        }
      }
    }
  }

  /// One library written once for each ABI, of which a build picks one.
  [[nodiscard]] bool are_twins(FileId left, FileId right) const {
    const auto is_stable = [&](FileId file) {
      return project_.files[file].facts.libraries.front().is_stable_abi;
    };
    return is_stable(left) != is_stable(right);
  }

  void report_duplicate_library(FileId file, const LibraryBlock& block, report::Related first) {
    Finding& finding =
        add("duplicate-library", file, block.library.span,
            fmt::format("the library {} is created twice", quote(block.library.name)));
    finding.related.push_back(std::move(first));
    const bool is_cpp = project_.files[file].language == files::Language::Cpp;
    add_note(finding, Note::Kind::Help,
             fmt::format("use {} for all but one",
                         is_cpp ? "`TORCH_LIBRARY_FRAGMENT`" : "`\"FRAGMENT\"`"));
  }

  void check_impls() {
    for_each_binding([&](FileId file, const sources::KernelBinding& binding) {
      if (binding.infers_schema || binding.is_part_of_def) return;
      const QualifiedName name = name_of(file, binding);
      // A namespace with no definition in sight belongs to another project.
      if (name.space.kind == Namespace::Kind::Unknown || name.space.is_builtin() ||
          index_.in(name.space).empty() || !index_.find(name).empty() ||
          index_.could_define(name)) {
        return;
      }
      Finding& finding =
          add("impl-without-def", file, binding.operator_name.span_in_file(),
              fmt::format("{} has a kernel but no definition", quote(name.display())));
      add_note(finding, Note::Kind::Context, "PyTorch accepts the kernel, and never calls it");
      suggest(name, binding.operator_name, finding);
    });
  }

  void suggest(const QualifiedName& name, const sources::MappedText& written, Finding& finding) {
    const std::span<const Operator> known = index_.in(name.space);
    if (known.size() > comparisons_left_) return;
    comparisons_left_ -= known.size();
    std::vector<std::string> names;
    names.reserve(known.size());
    const std::string local = name.local();
    support::Suggester suggester(local);
    for (const Operator& op : known) suggester.consider(names.emplace_back(op.name.local()));
    const std::span<const Operator> overloads = index_.overloads(name.space, name.base);
    if (!suggester.best() && overloads.empty()) return;
    const Operator& meant =
        suggester.best()
            ? known[std::find(names.begin(), names.end(), *suggester.best()) - names.begin()]
            : overloads.front();
    add_note(finding, Note::Kind::Help, fmt::format("did you mean {}?", quote(meant.name.local())));
    finding.related.push_back({meant.file, meant.name_span(), "defined here"});
    if (!written.text().ends_with(local)) return;
    const auto end = static_cast<std::uint32_t>(written.text().size());
    const Span replaced{end - static_cast<std::uint32_t>(local.size()), end};
    finding.diagnostic.fix = written.to_file(Fix{false, {{replaced, meant.name.local()}}});
  }

  template <typename Visit>
  void for_each_binding(Visit visit) const {
    for (FileId file = 0; file < project_.files.size(); ++file) {
      for (const auto& binding : project_.files[file].facts.bindings) visit(file, binding);
    }
  }

  [[nodiscard]] QualifiedName name_of(FileId file, const sources::KernelBinding& binding) const {
    return index_.resolve(file, binding.library, binding.operator_name.text());
  }

  Finding& add(std::string_view code, FileId file, Span span, std::string message) {
    return findings_.emplace_back(make_finding(code, file, span, std::move(message)));
  }

  const Project& project_;
  const OperatorIndex& index_;
  std::vector<Finding>& findings_;
  std::size_t comparisons_left_ = suggestion_budget;
};

}  // namespace

void check_registrations(const Project& project, const OperatorIndex& index,
                         std::vector<report::Finding>& findings) {
  RegistrationChecker(project, index, findings).check();
}

}  // namespace schemacheck::project

#include "crosscheck/registration_rules.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "crosscheck/findings.hpp"
#include "rules/registration/duplicate_operator.hpp"
#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

using sources::Branch;
using sources::LibraryBlock;
using support::FileId;
using support::Finding;
using support::quote;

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

std::set<FileId> files_that_create_a_library(const std::vector<File>& files) {
  std::set<FileId> creators;
  for (FileId file = 0; file < files.size(); ++file) {
    for (const LibraryBlock& block : files[file].facts.libraries) {
      if (block.kind == LibraryBlock::Kind::Def) creators.insert(file);
    }
  }
  return creators;
}

bool is_test_or_example(std::string_view path) {
  const std::string words = fmt::format("/{}", path);
  constexpr std::array marks{"/test/", "/tests/", "/test_", "_test.", "/example/", "/examples/"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return words.find(mark) != std::string::npos; });
}

/// The length of the folder that holds all the files, whose name says nothing about any of them.
std::size_t common_folder_length(const std::vector<File>& files) {
  std::string_view common = files.empty() ? std::string_view() : files.front().path;
  for (const File& file : files) {
    const auto end =
        std::mismatch(common.begin(), common.end(), file.path.begin(), file.path.end());
    common = common.substr(0, end.first - common.begin());
  }
  return common.rfind('/') + 1;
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
  }

 private:
  struct Statement {
    Span name;
    const std::vector<Branch>* branches;
  };

  void check_duplicate_operators() {
    // Libraries of unknown namespace are told apart by where they are introduced.
    std::map<std::tuple<FileId, QualifiedName, std::uint32_t>, std::vector<Statement>> groups;
    const auto group = [&](FileId file, const QualifiedName& name, const auto& fact, Span span) {
      const bool is_unknown = name.space.kind == Namespace::Kind::Unknown;
      const std::uint32_t library = is_unknown ? fact.library.span.begin : 0;
      groups[{file, name, library}].push_back({span, &fact.branches});
    };
    for (const Operator& op : index_.all()) group(op.file, op.name, *op.definition, op.name_span());
    for (FileId file = 0; file < project_.files.size(); ++file) {
      for (const sources::KernelBinding& binding : project_.files[file].facts.bindings) {
        if (!binding.infers_schema) continue;
        const support::MappedText& name = binding.operator_name;
        group(file, index_.resolve(file, binding.library, name.text()), binding,
              name.span_in_file());
      }
    }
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
      findings_.push_back(
          detail::rules::defined_twice(name.display(), {file, statement.name}, {file, *first}));
    }
  }

  /// A test or an example is a program of its own, and clashes with no other file.
  [[nodiscard]] bool stands_alone(FileId file) const {
    return is_test_or_example(std::string_view(project_.files[file].path).substr(common_folder_));
  }

  void check_conflicts() {
    for (std::span<const Operator> rest = index_.all(); !rest.empty();) {
      const std::span<const Operator> same = index_.find(rest.front().name);
      rest = rest.subspan(same.size());
      const Namespace& space = same.front().name.space;
      if (same.front().file == same.back().file || space.kind == Namespace::Kind::Unknown) continue;
      std::vector<Operator> shared;
      std::copy_if(same.begin(), same.end(), std::back_inserter(shared),
                   [&](const Operator& op) { return !stands_alone(op.file); });
      if (!shared.empty()) report_conflicts(shared);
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
      // Two files that each create the library belong to different extensions of one build.
      if (!op || (is_from_build && creators_.contains(first.file) && creators_.contains(file)))
        continue;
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
    std::map<Namespace, support::Related> unconditional;
    for (FileId file = 0; file < project_.files.size(); ++file) {
      std::map<Namespace, Coinciding> in_file;
      for (const LibraryBlock& block : project_.files[file].facts.libraries) {
        const Namespace space = index_.resolve(file, block.library, "").space;
        if (block.kind != LibraryBlock::Kind::Def || space.kind == Namespace::Kind::Unknown)
          continue;
        support::Related first{file, block.library.span, "first created here"};
        if (const std::optional<Span> earlier = in_file[space].add(block.branches, first.span)) {
          first.span = *earlier;
          report_duplicate_library(file, block, first);
        } else if (space.kind == Namespace::Kind::Literal && is_unconditional(block.branches) &&
                   !stands_alone(file)) {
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

  void report_duplicate_library(FileId file, const LibraryBlock& block, support::Related first) {
    Finding& finding =
        add("duplicate-library", file, block.library.span,
            fmt::format("the library {} is created twice", quote(block.library.name)));
    finding.related.push_back(std::move(first));
    const bool is_cpp = project_.files[file].language == workspace::Language::Cpp;
    add_note(finding, Note::Kind::Help,
             fmt::format("use {} for all but one",
                         is_cpp ? "`TORCH_LIBRARY_FRAGMENT`" : "`\"FRAGMENT\"`"));
  }

  Finding& add(std::string_view code, FileId file, Span span, std::string message) {
    return findings_.emplace_back(make_finding(code, file, span, std::move(message)));
  }

  const Project& project_;
  const OperatorIndex& index_;
  std::vector<Finding>& findings_;
  const std::size_t common_folder_ = common_folder_length(project_.files);
  const std::set<FileId> creators_ = files_that_create_a_library(project_.files);
};

}  // namespace

void check_registrations(const Project& project, const OperatorIndex& index,
                         std::vector<support::Finding>& findings) {
  RegistrationChecker(project, index, findings).check();
}

}  // namespace schemacheck::crosscheck

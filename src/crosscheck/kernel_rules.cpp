#include "crosscheck/kernel_rules.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "crosscheck/declarations.hpp"
#include "crosscheck/findings.hpp"
#include "crosscheck/signature.hpp"
#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

using Candidates = std::vector<Candidate>;

/// An operator with more variants than this is left alone, which keeps the work linear.
constexpr std::size_t most_variants = 16;
constexpr std::size_t most_scope_searches = 1024;

bool is_header(std::string_view path) {
  const std::string_view ending = path.substr(path.rfind('.') + 1);
  return (ending.starts_with('h') && ending != "hip") || ending == "cuh" ||
         ending.starts_with("in");
}

bool are_exclusive(const std::vector<sources::Branch>& left,
                   const std::vector<sources::Branch>& right) {
  return std::any_of(left.begin(), left.end(), [&](sources::Branch mine) {
    return std::any_of(right.begin(), right.end(), [&](sources::Branch theirs) {
      return mine.conditional == theirs.conditional && mine.arm != theirs.arm;
    });
  });
}

/// Keeps the items that satisfy the predicate, if there are any.
template <typename Item, typename Predicate>
void prefer(std::vector<Item>& items, Predicate predicate) {
  if (std::any_of(items.begin(), items.end(), predicate)) {
    std::erase_if(items, [&](const Item& item) { return !predicate(item); });
  }
}

bool agrees(const Candidate& candidate, const BoundKernel& kernel) {
  return kernel.operators.empty() ||
         std::any_of(kernel.operators.begin(), kernel.operators.end(), [&](const Operator* op) {
           return !compare_signature(*candidate.function, *op->schema);
         });
}

bool any_agrees(const Candidates& candidates, const BoundKernel& kernel) {
  return std::any_of(candidates.begin(), candidates.end(),
                     [&](const Candidate& candidate) { return agrees(candidate, kernel); });
}

/// The argument of `op` that a parameter of the function receives, if it has no `!`.
std::optional<Argument> unmarked_argument(const Operator& op,
                                          const sources::cpp::Function& function,
                                          std::size_t parameter) {
  if (compare_signature(function, *op.schema) || is_boxed(function)) return std::nullopt;
  const Argument argument = op.schema->arguments()[parameter - first_argument_of(function)];
  return is_unmarked_tensor(argument) ? std::optional(argument) : std::nullopt;
}

class KernelChecker {
 public:
  KernelChecker(const Project& project, const OperatorIndex& index,
                std::vector<support::Finding>& findings)
      : project_(project), index_(index), findings_(findings), declarations_(project, index) {}

  void check() {
    const std::vector<BoundKernel> kernels = bound_kernels();
    declarations_.search_own_files(kernels);
    std::vector<const BoundKernel*> unsettled;
    for (const BoundKernel& kernel : kernels) {
      if (!is_settled(kernel)) unsettled.push_back(&kernel);
    }
    declarations_.search_all_files(unsettled);
    for (const BoundKernel& kernel : kernels) {
      const Candidates candidates = declarations_.candidates(kernel);
      if (wants_signature(kernel)) check_signature(kernel, candidates);
      if (wants_body(kernel)) check_writes(kernel, candidates);
    }
  }

 private:
  [[nodiscard]] std::vector<BoundKernel> bound_kernels() const {
    std::vector<BoundKernel> kernels;
    for (support::FileId file = 0; file < project_.files.size(); ++file) {
      if (project_.files[file].language != workspace::Language::Cpp) continue;
      for (const sources::KernelBinding& binding : project_.files[file].facts.bindings) {
        if (binding.kernel.empty() && !binding.is_lambda) continue;
        BoundKernel kernel{file, &binding,
                           index_.resolve(file, binding.library, binding.operator_name.text())};
        if (!binding.infers_schema) kernel.operators = operators_of(kernel);
        if (wants_signature(kernel) || wants_body(kernel)) kernels.push_back(std::move(kernel));
      }
    }
    return kernels;
  }

  /// The nearest definitions of the kernel's operator. YAML describes operators to a generator,
  /// and is not what PyTorch is given.
  [[nodiscard]] std::vector<const Operator*> operators_of(const BoundKernel& kernel) const {
    std::vector<const Operator*> found;
    const std::span<const Operator> all = index_.find(kernel.name);
    if (all.size() > most_variants) return found;
    for (const Operator& op : all) {
      const bool is_here = op.file == kernel.file;
      if (project_.files[op.file].language == workspace::Language::Yaml) continue;
      if (kernel.name.space.kind == Namespace::Kind::Unknown && !is_here) continue;
      if (is_here && are_exclusive(op.definition->branches, kernel.binding->branches)) continue;
      found.push_back(&op);
    }
    prefer(found, [&](const Operator* op) { return op->file == kernel.file; });
    prefer(found, [&](const Operator* op) {
      return index_.build_root(op->file) == index_.build_root(kernel.file);
    });
    return found;
  }

  [[nodiscard]] bool wants_signature(const BoundKernel& kernel) const {
    return checks_signatures_ && !kernel.binding->is_boxed && !kernel.operators.empty();
  }

  [[nodiscard]] bool wants_body(const BoundKernel& kernel) const {
    if (!checks_writes_ || kernel.name.space.is_builtin()) return false;
    return kernel.binding->infers_schema ||
           std::any_of(kernel.operators.begin(), kernel.operators.end(), [](const Operator* op) {
             const Range<Argument> arguments = op->schema->arguments();
             return std::any_of(arguments.begin(), arguments.end(), is_unmarked_tensor);
           });
  }

  /// Whether the kernel's own file answers all that the rules ask.
  [[nodiscard]] bool is_settled(const BoundKernel& kernel) const {
    const Candidates candidates = declarations_.candidates(kernel);
    return std::any_of(candidates.begin(), candidates.end(), [&](const Candidate& candidate) {
      return agrees(candidate, kernel) && (candidate.function->has_body || !wants_body(kernel));
    });
  }

  void check_signature(const BoundKernel& kernel, Candidates candidates) {
    const Operator& op = *kernel.operators.front();
    if (kernel.binding->is_part_of_def && kernel.operators.size() == 1 && op.file == kernel.file) {
      if (auto variable = find_type_variable(*op.schema))
        return report_mismatch(kernel, {}, *variable);
    }
    // Next to a declaration of its own, a file can only see others through a header.
    if (!candidates.empty() && candidates.front().file == kernel.file) {
      std::erase_if(candidates, [&](const Candidate& other) {
        return other.file != kernel.file && !is_header(project_.files[other.file].path);
      });
    }
    if (candidates.empty() || any_agrees(candidates, kernel)) return;
    const Candidate& nearest = candidates.front();
    const std::optional<Mismatch> mismatch = compare_signature(*nearest.function, *op.schema);
    if (mismatch && could_be_meant(nearest, kernel)) report_mismatch(kernel, nearest, *mismatch);
  }

  void report_mismatch(const BoundKernel& kernel, const Candidate& declared,
                       const Mismatch& mismatch) {
    const Operator& op = *kernel.operators.front();
    const Span in_schema = op.definition->schema.to_file(mismatch.in_schema);
    Span span = kernel.binding->kernel_span;
    if (kernel.binding->is_lambda) span.end = span.begin + 1;
    support::Finding finding =
        make_finding("kernel-mismatch", kernel.file, mismatch.in_kernel ? span : in_schema,
                     fmt::format("the kernel of {} does not fit its schema: {}",
                                 support::quote(kernel.name.display()), mismatch.reason));
    if (mismatch.in_kernel) {
      finding.related = {{op.file, in_schema, "the schema"},
                         {declared.file, *mismatch.in_kernel, "the kernel"}};
    }
    add_note(finding, Note::Kind::Context, "PyTorch refuses it, and the library cannot be loaded");
    if (!mismatch.help.empty()) add_note(finding, Note::Kind::Help, mismatch.help);
    findings_.push_back(std::move(finding));
  }

  /// A function of another file is only the kernel if the binding's file can name its namespace.
  [[nodiscard]] bool could_be_meant(const Candidate& candidate, const BoundKernel& kernel) {
    const std::vector<std::string>& scope = candidate.function->scope;
    if (candidate.file == kernel.file || scope.empty()) return true;
    if (named_scopes_.size() > most_scope_searches) return false;
    if (text_file_ != kernel.file) text_ = project_.read_text(kernel.file, spare_);
    text_file_ = kernel.file;
    const auto [entry, is_new] = named_scopes_.try_emplace({kernel.file, scope.back()}, false);
    if (is_new) {
      const auto has = [&](std::string_view before, std::string_view after) {
        return text_.find(fmt::format("{}{}{}", before, scope.back(), after)) != std::string::npos;
      };
      entry->second = has("namespace ", "") || has("::", "") || has("", "::");
    }
    return entry->second;
  }

  /// Reports the writes that all the nearest bodies make.
  void check_writes(const BoundKernel& kernel, Candidates bodies) {
    std::erase_if(bodies, [&](const Candidate& candidate) {
      return !candidate.function->has_body || !agrees(candidate, kernel);
    });
    prefer(bodies, [&](const Candidate& candidate) { return candidate.file == kernel.file; });
    if (bodies.empty()) return;
    const Candidate& first = bodies.front();
    for (const sources::cpp::Write& write : first.function->writes) {
      const auto also_writes = [&](const Candidate& other) {
        const std::vector<sources::cpp::Write>& writes = other.function->writes;
        return std::any_of(writes.begin(), writes.end(),
                           [&](const auto& theirs) { return theirs.parameter == write.parameter; });
      };
      if (std::all_of(bodies.begin(), bodies.end(), also_writes) && could_be_meant(first, kernel)) {
        report_write(kernel, first, write);
      }
    }
  }

  void report_write(const BoundKernel& kernel, const Candidate& body,
                    const sources::cpp::Write& write) {
    const support::Related place{body.file, write.span, "written here"};
    if (kernel.binding->infers_schema && body.function->parameters) {
      support::Finding finding = make_finding(
          "unmarked-write", kernel.file, kernel.binding->operator_name.span_in_file(),
          fmt::format("the kernel of {} writes {}, which an inferred schema never marks",
                      support::quote(kernel.name.display()),
                      support::quote((*body.function->parameters)[write.parameter].name)));
      add_note(finding, Note::Kind::Help,
               "write the schema out, with `Tensor(a!)` for this argument");
      finding.related.push_back(place);
      findings_.push_back(std::move(finding));
    }
    for (const Operator* op : kernel.operators) {
      const std::optional<Argument> argument =
          unmarked_argument(*op, *body.function, write.parameter);
      if (argument && reported_.emplace(op, argument->span().begin).second) {
        findings_.push_back(unmarked_write(*op, *argument, place));
      }
    }
  }

  const Project& project_;
  const OperatorIndex& index_;
  std::vector<support::Finding>& findings_;
  const bool checks_signatures_ = project_.rules.contains("kernel-mismatch");
  const bool checks_writes_ = project_.rules.contains("unmarked-write");
  Declarations declarations_;
  std::optional<support::FileId> text_file_;
  workspace::Source spare_;
  std::string_view text_;
  std::map<std::pair<support::FileId, std::string>, bool> named_scopes_;
  std::set<std::pair<const Operator*, std::uint32_t>> reported_;  // one finding for all its kernels
};

}  // namespace

void check_cpp_kernels(const Project& project, const OperatorIndex& index,
                       std::vector<support::Finding>& findings) {
  KernelChecker(project, index, findings).check();
}

}  // namespace schemacheck::crosscheck

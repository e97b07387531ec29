#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/call.hpp>

#include "project/cpp_signature.hpp"
#include "rules/bindings.hpp"
#include "rules/names.hpp"
#include "rules/namespaces.hpp"
#include "rules/other_packages.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule call_mismatch_rule{
    .code = "call-mismatch",
    .group = "calls",
    .severity = Severity::Warning,
    .summary = "A call of an operator that no overload can take",
    .harm = "The call raises when it runs, which may be only on a rare path or on one device.",
    .bad = R"x(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.blur(image, size=3))x",
    .good = R"x(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.blur(image, radius=3))x",
    .limits =
        "It checks Python calls and the samples of `opcheck`. In C++ it checks `typed<...>()` and "
        "the stack of the stable ABI. In Python, an argument's type is known only for a literal, a "
        "visible `None`, or a tensor that is hinted or made in the calling function. `*args` and "
        "`**kwargs` are followed to a tuple, list or dict in the same file; otherwise no argument "
        "counts as missing. A call is not checked if the caller expects an exception, if a skipped "
        "definition may be another overload, or if the name has more than 64 definitions. "
        "PyTorch's own operators need `--registry`. It is a note if the file seems to call another "
        "package's build of a namespace such as `_C`.",
};

namespace {

/// More definitions of one name than this are not compared, which bounds the cost of a call.
constexpr std::size_t most_call_candidates = 64;
constexpr std::size_t most_shown_candidates = 4;

/// Why one definition cannot serve a call.
struct CallFault {
  const project::Operator* op = nullptr;
  support::Location where{};
  std::string message;
  std::string_view kind;
  bool takes_arguments = false;
  std::optional<std::size_t> missing{};  // the argument that the call lacks
  std::string_view note{};
  std::optional<support::Location> kernel{};
};

bool may_be_iterated(Type type) {
  switch (type.kind()) {
    case TypeKind::Int:
    case TypeKind::SymInt:
    case TypeKind::Float:
    case TypeKind::Bool:
    case TypeKind::SymBool:
    case TypeKind::Scalar:
    case TypeKind::None: return false;
    default: return true;
  }
}

std::optional<CallFault> fault_in_results(const project::Operator& op, const project::Use& use) {
  const Range<Argument> returns = op.schema->returns();
  if (!use->results || op.schema->is_varret()) return std::nullopt;
  const std::size_t count = returns.size();
  if (count < 2 ? count == 1 && may_be_iterated(returns.front().type()) : use->results->fits(count))
    return std::nullopt;
  return CallFault{
      &op, use->results->where,
      fmt::format("{} returns {}, but the caller {}", support::quote(op.name.display()),
                  count == 0 ? "nothing" : support::counted(count, "value"),
                  use->results->in_words()),
      "result-count", true};
}

/// Whether the fault holds for a call that is only partly seen, or that TorchScript binds.
bool is_sure_fault(CallMismatch::Kind kind, const project::Use& use, bool has_spread) {
  if (kind == CallMismatch::Kind::UnknownKeyword) return true;
  if (kind == CallMismatch::Kind::MissingArgument) return !has_spread;
  return kind != CallMismatch::Kind::InvalidType && !use->is_scripted;
}

std::string_view word_for(CallMismatch::Kind kind) {
  switch (kind) {
    case CallMismatch::Kind::TooManyArguments: return "argument-count";
    case CallMismatch::Kind::KeywordOnly: return "keyword-only";
    case CallMismatch::Kind::UnknownKeyword: return "keyword";
    case CallMismatch::Kind::GivenTwice: return "given-twice";
    case CallMismatch::Kind::MissingArgument: return "missing-argument";
    default: return "argument-type";
  }
}

Call call_of(const project::Use& use, const registration::PassedArguments& arguments) {
  Call call;
  for (const registration::PassedArgument& argument : arguments.known) {
    // Some of PyTorch's own operators take a number for a tensor.
    const bool may_be_tensor = use.name.space.is_builtin() &&
                               is_one_of(argument.type, {"int", "float", "bool", "complex"});
    call.arguments.push_back({argument.keyword, may_be_tensor ? "" : argument.type});
  }
  return call;
}

std::optional<CallFault> fault_of(const project::Operator& op, const project::Use& use,
                                  const registration::PassedArguments& arguments) {
  if (op.schema->is_vararg()) return fault_in_results(op, use);
  const BindResult bound = bind_call(*op.schema, call_of(use, arguments));
  if (bound || !is_sure_fault(bound.mismatches.front().kind, use, arguments.has_spread))
    return fault_in_results(op, use);
  // The message starts with the name as the schema writes it, which may lack the namespace.
  const CallMismatch& mismatch = bound.mismatches.front();
  CallFault fault{&op, use->callee, support::quote(op.name.display()), word_for(mismatch.kind)};
  fault.message += mismatch.message.substr(mismatch.message.find("` ") + 1);
  if (mismatch.kind == CallMismatch::Kind::MissingArgument) fault.missing = mismatch.parameter;
  if (!mismatch.argument) return fault;
  const registration::PassedArgument& passed = arguments.known[*mismatch.argument];
  const bool is_type = mismatch.kind == CallMismatch::Kind::WrongType;
  fault.where = is_type || passed.keyword.empty() ? passed.where : passed.keyword_where;
  if (is_type && passed.is_by_default) fault.message += " by default";
  if (!is_type || passed.type != "Tensor") return fault;
  // An empty tensor passes for an empty list.
  const Type wanted =
      unwrap(op.schema->arguments()[*mismatch.parameter].type(), TypeKind::Optional);
  if (wanted.kind() == TypeKind::List) return fault_in_results(op, use);
  fault.note = "only eager mode turns a tensor into a number, and only a tensor of one element";
  return fault;
}

/// The dispatcher holds a typed call to the exact signature of the operator's C++ kernels.
std::optional<CallFault> fault_against_kernels(const project::Operator& op,
                                               const semantic::Function& signature) {
  std::optional<CallFault> fault;
  for (const project::Binding* binding : op.bindings) {
    if ((*binding)->convention != registration::Binding::Convention::Typed) continue;
    for (const semantic::Function* kernel : (*binding)->functions) {
      const auto types = project::signature_difference(signature, *kernel);
      if (!types) return std::nullopt;
      fault = CallFault{.op = &op,
                        .message = fmt::format("{} is called with {} where its kernel has {}",
                                               support::quote(op.name.display()),
                                               support::quote(types->first->spelling),
                                               support::quote(types->second->spelling)),
                        .kind = "signature",
                        .note = "`typed` raises unless it is given exactly the type of the kernel",
                        .kernel = types->second->where};
    }
  }
  return fault;
}

std::optional<CallFault> fault_of_cpp(const project::Operator& op, const project::Use& use) {
  const std::size_t count = op.schema->arguments().size();
  // PyTorch adapts the stack of an older extension to its own operators.
  if (use->stack_size && *use->stack_size < count && !op.is_from_registry()) {
    return CallFault{
        .op = &op,
        .where = use->callee,
        .message = fmt::format("{} takes {}, but the call's stack holds {}",
                               support::quote(op.name.display()),
                               support::counted(count, "argument"), *use->stack_size),
        .kind = "argument-count",
        .note = "the stable ABI fills in no defaults, and reads a value for each argument"};
  }
  std::optional<CallFault> fault;
  for (const semantic::Function* signature : use->signatures) {
    const auto misfit = project::cpp_misfit(*op.schema, *signature,
                                            registration::Binding::Convention::Typed, "call");
    fault = misfit ? CallFault{.op = &op,
                               .message =
                                   fmt::format("the typed call of {} does not fit: {}",
                                               support::quote(op.name.display()), misfit->reason),
                               .kind = kind_of(*misfit, *op.schema)}
                   : fault_against_kernels(op, *signature);
    if (!fault) break;
    fault->where = use->signature_where;
  }
  return fault;
}

void show_candidate(Report& report, const project::Operator& op, std::string message) {
  if (op.is_from_registry()) return show_schema(report, op, {});
  report.also(op.name_where(), std::move(message));
}

/// A schema that is inferred from a C++ kernel calls its arguments `_0`, `_1` and so on.
void show_missing_parameter(Report& report, const project::Operator& op, std::size_t missing) {
  if (op.origin() != registration::Origin::Kernel || op.bindings.empty()) return;
  const auto& kernels = op.bindings.front()->fact->functions;
  const std::size_t count = op.schema->arguments().size();
  if (kernels.empty() || kernels.front()->parameters.size() < count) return;
  const semantic::Parameter& parameter =
      std::span(kernels.front()->parameters).last(count)[missing];
  report.also(parameter.where,
              fmt::format("`_{}` is this parameter{}", missing,
                          parameter.has_default ? ", whose default an inferred schema lacks" : ""));
}

/// Reports the fault that all overloads share, or that of an overload which takes the arguments.
Report report_faults(const project::Use& use, std::vector<CallFault> faults, Reporter& reporter) {
  std::stable_partition(faults.begin(), faults.end(),
                        [](const CallFault& fault) { return fault.takes_arguments; });
  const CallFault& first = faults.front();
  const auto agrees = [&](const CallFault& fault) {
    return fault.op->name == first.op->name && fault.where == first.where;
  };
  if (first.takes_arguments || std::ranges::all_of(faults, agrees)) {
    Report report = reporter.report(first.where, first.message).kind(first.kind);
    if (!first.note.empty()) report.note(std::string(first.note));
    show_candidate(report, *first.op, "defined here");
    if (first.kernel) report.also(*first.kernel, "the kernel");
    if (first.missing) show_missing_parameter(report, *first.op, *first.missing);
    return report;
  }
  Report report =
      reporter.report(use->callee, fmt::format("no overload of {} can take this call: {}",
                                               support::quote(use.name.display()), first.message));
  report.kind(first.kind);
  faults.resize(std::min(faults.size(), most_shown_candidates));
  for (const CallFault& fault : faults) show_candidate(report, *fault.op, fault.message);
  return report;
}

/// Every definition that a call may reach; none if one may be missing.
std::span<const project::Operator> candidates_for(const project::Use& use,
                                                  const project::Project& project) {
  project::QualifiedName name = use.name;
  if (name.space.kind == project::Namespace::Kind::Unknown) return {};
  if (is_filled_by_torch(name.space) && !project.is_in_registry(name.space)) return {};
  const bool is_packet = name.overload.empty();
  if (name.overload == "default") name.overload.clear();
  const auto found = project.called_by(use.name);
  if (found.empty() || found.size() > most_call_candidates) return {};
  // TorchScript's own overloads are of the queries, such as `size`, that return no tensor.
  const Range<Argument> returns = found.front().schema->returns();
  const bool is_query = returns.size() == 1 && !is_tensor_like(returns.front().type());
  if (is_packet && is_query && name.space.is_builtin() && !has_script_operators(project)) return {};
  const bool is_unsure =
      is_packet ? project.could_define_overload(name.space, name.base) : project.is_hinted_at(name);
  return is_unsure ? std::span<const project::Operator>() : found;
}

/// The files with a skipped definition of unknown name, which may be an overload of any operator in
/// that file.
std::set<support::FileId> files_with_nameless(const project::Project& project) {
  std::set<support::FileId> files;
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    for (const registration::Skipped& skipped : unit->skipped) {
      if (skipped.name_pattern == "*" || skipped.name_pattern.ends_with("::*"))
        files.insert(unit.unit);
    }
  }
  return files;
}

/// The fault of each candidate, or none at all if any candidate may take the call.
std::vector<CallFault> faults_of(const project::Use& use, const project::Project& project,
                                 const std::set<support::FileId>& nameless, const auto& fault_in) {
  const std::span<const project::Operator> candidates = candidates_for(use, project);
  std::vector<CallFault> faults;
  for (const project::Operator& op : candidates) {
    if (op.is_signature_only()) return {};
    const bool is_written = !op.is_from_registry() && op.origin() != registration::Origin::Hints;
    if (use.name.overload.empty() && is_written && nameless.contains(op.unit)) return {};
    std::optional<CallFault> fault = fault_in(op);
    if (!fault) return {};
    faults.push_back(*std::move(fault));
  }
  return faults;
}

}  // namespace

void check_call_mismatch(const project::Project& project, Reporter& reporter) {
  const std::set<support::FileId> nameless = files_with_nameless(project);
  OtherPackages others(project);
  for (const project::Use& use : project.uses()) {
    if (!use->is_call || use->may_raise) continue;
    std::vector<CallFault> faults;
    if (use->language == support::Language::Cpp)
      faults = faults_of(use, project, nameless,
                         [&](const project::Operator& op) { return fault_of_cpp(op, use); });
    for (const registration::PassedArguments& arguments : use->calls) {
      faults = faults_of(use, project, nameless,
                         [&](const project::Operator& op) { return fault_of(op, use, arguments); });
      if (!faults.empty()) break;
    }
    if (faults.empty()) continue;
    report_faults(use, std::move(faults), reporter).harmless(others.excuse(use));
  }
}

}  // namespace schemacheck::detail::rules

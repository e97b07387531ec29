#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <schemacheck/call.hpp>

#include "crosscheck/findings.hpp"
#include "crosscheck/python_rules.hpp"
#include "sources/python/calls.hpp"
#include "support/parallel.hpp"
#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

using sources::python::OperatorCall;
using sources::python::ResultUse;

/// More definitions of one name than this are not compared, which bounds the cost of a call.
constexpr std::size_t most_call_candidates = 64;
constexpr std::size_t most_shown_candidates = 4;

/// PyTorch has operators of its own there, which the project may add overloads to.
bool is_filled_by_torch(std::string_view space) {
  constexpr std::string_view names =
      " aten prim prims quantized _quantized quantized_decomposed quantization c10d "
      "_c10d_functional "
      "_c10d_functional_autograd c10d_functional _dtensor symm_mem fsdp inductor inductor_prims "
      "higher_order profiler mkldnn mkldnn_prepacked mkl onednn sparse prepacked static_runtime "
      "rngprims debugprims export onnx onnx_symbolic streams cuda _test ";
  return names.find(fmt::format(" {} ", space)) != std::string_view::npos;
}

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

bool allows_use(const Schema& schema, const ResultUse& use) {
  const auto count = static_cast<std::int64_t>(schema.returns().size());
  if (schema.is_varret()) return true;
  if (count < 2) return count == 1 && may_be_iterated(schema.returns().front().type());
  switch (use.kind) {
    case ResultUse::Kind::Unpacked: return use.number == count;
    case ResultUse::Kind::UnpackedStarred: return use.number <= count;
    case ResultUse::Kind::Indexed: break;
  }
  return use.number < count && use.number >= -count;
}

/// Why one definition cannot serve a call.
struct Refusal {
  const Operator* op = nullptr;
  Span span;
  std::string message;
  bool takes_arguments = false;
};

Refusal refusal_of_use(const Operator& op, const ResultUse& use) {
  const std::size_t count = op.schema->returns().size();
  const std::string returned =
      count == 0 ? "nothing" : fmt::format("{} value{}", count, count == 1 ? "" : "s");
  const std::string wanted =
      use.kind == ResultUse::Kind::Indexed
          ? fmt::format("asks for index {}", use.number)
          : fmt::format("unpacks {}{}", use.kind == ResultUse::Kind::Unpacked ? "" : "at least ",
                        use.number);
  return {&op, use.span,
          fmt::format("{} returns {}, but the caller {}", support::quote(op.name.display()),
                      returned, wanted),
          true};
}

/// A mismatch starts with the name as the schema writes it, which may lack the namespace.
std::string with_full_name(const Operator& op, std::string_view message) {
  return support::quote(op.name.display()).append(message.substr(message.find("` ") + 1));
}

std::optional<Refusal> refusal_of(const Operator& op, const OperatorCall& call) {
  if (!call.has_star && !op.schema->is_vararg()) {
    BindResult bound = bind_call(*op.schema, call.call);
    if (!bound) {
      const CallMismatch& mismatch = bound.mismatches.front();
      return Refusal{&op, mismatch.argument ? call.argument_spans[*mismatch.argument] : call.callee,
                     with_full_name(op, mismatch.message)};
    }
  }
  for (const ResultUse& use : call.uses) {
    if (!allows_use(*op.schema, use)) return refusal_of_use(op, use);
  }
  return std::nullopt;
}

/// Leads with the refusal that all agree on, or with that of an overload that takes the arguments.
support::Finding describe_refusals(support::FileId file, const OperatorCall& call,
                                   std::vector<Refusal> refusals) {
  std::stable_partition(refusals.begin(), refusals.end(),
                        [](const Refusal& refusal) { return refusal.takes_arguments; });
  const Refusal& first = refusals.front();
  const bool is_one_cause =
      first.takes_arguments || std::all_of(refusals.begin(), refusals.end(), [&](const Refusal& r) {
        return r.op->name == first.op->name && r.span == first.span;
      });
  if (is_one_cause) {
    support::Finding finding = make_finding("call-mismatch", file, first.span, first.message);
    finding.related.push_back({first.op->file, first.op->name_span(), "defined here"});
    return finding;
  }
  support::Finding finding = make_finding(
      "call-mismatch", file, call.callee,
      fmt::format("no overload of {} can take this call: {}",
                  support::quote(fmt::format("{}::{}", call.space, call.name)), first.message));
  refusals.resize(std::min(refusals.size(), most_shown_candidates));
  for (const Refusal& refusal : refusals) {
    finding.related.push_back({refusal.op->file, refusal.op->name_span(), refusal.message});
  }
  return finding;
}

class CallChecker {
 public:
  CallChecker(const Project& project, const OperatorIndex& index) : index_(index) {
    for (const File& file : project.files) {
      const std::vector<sources::Skipped>& skipped = file.facts.skipped;
      has_nameless_.push_back(std::any_of(skipped.begin(), skipped.end(), [](const auto& one) {
        return one.name_pattern == "*" || one.name_pattern.ends_with("::*");
      }));
    }
  }

  [[nodiscard]] std::optional<support::Finding> check(support::FileId file,
                                                      const OperatorCall& call) const {
    std::vector<Refusal> refusals;
    for (const Operator& op : candidates(call)) {
      std::optional<Refusal> refusal = refusal_of(op, call);
      // A definition that tells nothing of its name is taken for an overload only in its own file.
      if (!refusal || (call.overload.empty() && has_nameless_[op.file])) return std::nullopt;
      refusals.push_back(*std::move(refusal));
    }
    if (refusals.empty()) return std::nullopt;
    return describe_refusals(file, call, std::move(refusals));
  }

 private:
  /// Every definition that a call may reach; none if one may be missing.
  [[nodiscard]] std::span<const Operator> candidates(const OperatorCall& call) const {
    if (is_filled_by_torch(call.space)) return {};
    const QualifiedName name{Namespace::literal(call.space), call.name,
                             call.overload == "default" ? "" : call.overload};
    const bool is_packet = call.overload.empty();
    const std::span<const Operator> found =
        is_packet ? index_.overloads(name.space, name.base) : index_.find(name);
    if (found.empty() || found.size() > most_call_candidates) return {};
    const bool is_unsure =
        is_packet ? index_.could_define_overload(name.space, name.base) : index_.is_hinted_at(name);
    return is_unsure ? std::span<const Operator>() : found;
  }

  const OperatorIndex& index_;
  std::vector<bool> has_nameless_;  // by file
};

bool mentions_known_operator(const OperatorIndex& index, const File& file) {
  const std::vector<std::string>& mentioned = file.facts.mentioned_operators;
  return std::any_of(mentioned.begin(), mentioned.end(), [&](std::string_view dotted) {
    const std::size_t dot = dotted.find('.');
    const Namespace space = Namespace::literal(dotted.substr(0, dot));
    return !(dot == std::string_view::npos ? index.in(space)
                                           : index.overloads(space, dotted.substr(dot + 1)))
                .empty();
  });
}

}  // namespace

void check_python_calls(const Project& project, const OperatorIndex& index,
                        std::vector<support::Finding>& findings) {
  if (!project.rules.contains("call-mismatch")) return;
  std::vector<support::FileId> callers;
  for (support::FileId id = 0; id < project.files.size(); ++id) {
    if (mentions_known_operator(index, project.files[id])) callers.push_back(id);
  }
  const CallChecker checker(project, index);
  std::vector<std::vector<support::Finding>> by_caller(callers.size());
  support::parallel_for(callers.size(), project.jobs, [&](std::size_t i) {
    workspace::Source spare;
    const std::string_view text = project.read_text(callers[i], spare);
    for (const OperatorCall& call : sources::python::read_calls(text)) {
      if (auto finding = checker.check(callers[i], call))
        by_caller[i].push_back(*std::move(finding));
    }
  });
  for (std::vector<support::Finding>& found : by_caller) {
    std::move(found.begin(), found.end(), std::back_inserter(findings));
  }
}

}  // namespace schemacheck::crosscheck

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "crosscheck/findings.hpp"
#include "crosscheck/python_imports.hpp"
#include "crosscheck/python_rules.hpp"
#include "sources/python/shapes.hpp"
#include "sources/python/writes.hpp"
#include "support/parallel.hpp"
#include "support/quote.hpp"

namespace schemacheck::crosscheck {
namespace {

namespace python = sources::python;
using python::WrittenParameter;

/// Past these a kernel is not compared, which bounds the cost of one binding.
constexpr std::size_t most_definitions_of_kernel = 16;
constexpr std::size_t most_kernel_parameters = 255;

/// A kernel, the file that binds it, and what it is bound to.
struct BoundKernel {
  support::FileId file = 0;
  const sources::PythonKernel* kernel = nullptr;
  std::span<const Operator> definitions{};
};

/// The argument of the schema that PyTorch passes to each parameter of the kernel.
std::vector<std::optional<Argument>> passed_arguments(
    const Schema& schema, const std::vector<WrittenParameter>& parameters) {
  std::map<std::string_view, Argument> by_name;
  std::ptrdiff_t positional = 0;
  for (const Argument argument : schema.arguments()) {
    by_name.emplace(argument.name(), argument);
    positional += argument.is_kwarg_only() ? 0 : 1;
  }
  // With other counts something stands between, such as a decorator or a key set.
  const bool by_position =
      positional ==
      std::count_if(parameters.begin(), parameters.end(), [&](const WrittenParameter& p) {
        const auto named = by_name.find(p.name);
        return p.is_positional && (named == by_name.end() || !named->second.is_kwarg_only());
      });
  std::vector<std::optional<Argument>> passed;
  for (const WrittenParameter& parameter : parameters) {
    if (by_position && std::ssize(passed) < positional) {
      passed.emplace_back(schema.arguments()[passed.size()]);
    } else {
      const auto named = by_name.find(parameter.name);
      passed.push_back(named == by_name.end() ? std::nullopt : std::optional(named->second));
    }
  }
  return passed;
}

bool is_list_type(Type type) {
  return (type.kind() == TypeKind::Optional ? type.elements().front() : type).kind() ==
         TypeKind::List;
}

void check_against_schema(const Operator& op, const std::vector<WrittenParameter>& parameters,
                          support::FileId body_file, std::vector<support::Finding>& findings) {
  const std::vector<std::optional<Argument>> passed = passed_arguments(*op.schema, parameters);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::optional<Argument>& argument = passed[i];
    if (!argument || !is_unmarked_tensor(*argument)) continue;
    const std::optional<Span>& write = is_list_type(argument->type())
                                           ? parameters[i].write_if_list
                                           : parameters[i].write_if_tensor;
    if (write)
      findings.push_back(unmarked_write(op, *argument, {body_file, *write, "written here"}));
  }
}

/// Where PyTorch infers the schema, `mutates_args` stands in for the `!` marks.
void check_against_mutates_args(const BoundKernel& bound, const sources::MutatedArguments& mutated,
                                const std::vector<WrittenParameter>& parameters,
                                support::FileId body_file,
                                std::vector<support::Finding>& findings) {
  std::set<std::string_view> listed;
  for (const sources::MutatedArguments::Name& name : mutated.names) listed.insert(name.text);
  for (const WrittenParameter& parameter : parameters) {
    const auto is_typed = [&](std::string_view word) {
      return python::contains(parameter.annotation, word);
    };
    const bool is_list = is_typed("list[") || is_typed("List[") || is_typed("Sequence[");
    const std::optional<Span>& write =
        is_list ? parameter.write_if_list : parameter.write_if_tensor;
    if (!write || !is_typed("Tensor") || listed.contains(parameter.name)) continue;
    support::Finding finding = make_finding(
        "unmarked-write", bound.file, mutated.span,
        fmt::format("the kernel of {} writes {}, which `mutates_args` does not name",
                    support::quote(bound.kernel->operator_name), support::quote(parameter.name)));
    add_note(finding, Note::Kind::Help,
             "add it there, or `torch.compile` may drop or reorder the write");
    finding.related.push_back({body_file, *write, "written here"});
    findings.push_back(std::move(finding));
  }
}

/// 0 if the file has no such function, as when it has changed since it was read.
python::StatementId function_of(const sources::PythonKernel& kernel, const python::Code& code,
                                const python::Names& names) {
  python::StatementId id = kernel.statement;
  if (!kernel.import_path.empty()) {
    const auto found = names.in_scope(python::last_name(kernel.import_path), 0);
    id = found.size() == 1 ? found.front().statement : 0;
  }
  return id < code.statements().size() && code.statement(id).keyword == "def" ? id : 0;
}

std::vector<support::Finding> check_kernels_in(support::FileId file, std::string_view text,
                                               const std::vector<BoundKernel>& kernels) {
  const python::Code code(text);
  const python::Names names(code);
  std::map<python::StatementId, std::vector<WrittenParameter>> by_function;
  std::set<std::pair<python::StatementId, const Operator*>> compared;
  std::vector<support::Finding> findings;
  for (const BoundKernel& bound : kernels) {
    const python::StatementId function = function_of(*bound.kernel, code, names);
    if (function == 0) continue;
    const auto [entry, is_new] = by_function.try_emplace(function);
    if (is_new) entry->second = python::read_writes(code, names, function);
    if (entry->second.size() > most_kernel_parameters) continue;
    if (const auto& mutated = bound.kernel->mutates_args) {
      check_against_mutates_args(bound, *mutated, entry->second, file, findings);
    }
    for (const Operator& op : bound.definitions) {
      if (compared.emplace(function, &op).second)
        check_against_schema(op, entry->second, file, findings);
    }
  }
  return findings;
}

/// The definitions in the binding's own file if there are any, and otherwise all.
std::span<const Operator> definitions_of(const OperatorIndex& index, support::FileId file,
                                         const sources::PythonKernel& kernel) {
  const QualifiedName name = index.resolve(file, kernel.library, kernel.operator_name);
  const std::span<const Operator> all = index.find(name);
  if (name.space.is_builtin() || all.size() > most_definitions_of_kernel) return {};
  const auto is_here = [&](const Operator& op) { return op.file == file; };
  const auto first = std::find_if(all.begin(), all.end(), is_here);
  const std::span<const Operator> here(first, std::find_if_not(first, all.end(), is_here));
  return !here.empty() || name.space.kind == Namespace::Kind::Unknown ? here : all;
}

/// The kernels that have something to be compared with, by the file that holds their body.
std::map<support::FileId, std::vector<BoundKernel>> kernels_by_body(const Project& project,
                                                                    const OperatorIndex& index) {
  std::map<support::FileId, std::vector<BoundKernel>> kernels;
  std::optional<PythonModules> modules;
  for (support::FileId id = 0; id < project.files.size(); ++id) {
    for (const sources::PythonKernel& kernel : project.files[id].facts.python_kernels) {
      BoundKernel bound{id, &kernel};
      if (!kernel.mutates_args) bound.definitions = definitions_of(index, id, kernel);
      if (!kernel.mutates_args && bound.definitions.empty()) continue;
      std::optional<support::FileId> body_file = id;
      if (const std::string_view path = kernel.import_path; !path.empty()) {
        if (!modules) modules.emplace(project.files);
        body_file = modules->find(id, path.substr(0, path.rfind('.')));
      }
      if (body_file) kernels[*body_file].push_back(bound);
    }
  }
  return kernels;
}

}  // namespace

void check_python_kernels(const Project& project, const OperatorIndex& index,
                          std::vector<support::Finding>& findings) {
  if (!project.rules.contains("unmarked-write")) return;
  const auto by_body = kernels_by_body(project, index);
  std::vector<support::FileId> bodies;
  bodies.reserve(by_body.size());
  for (const auto& entry : by_body) bodies.push_back(entry.first);
  std::vector<std::vector<support::Finding>> by_file(bodies.size());
  support::parallel_for(bodies.size(), project.jobs, [&](std::size_t i) {
    workspace::Source spare;
    const std::string_view text = project.read_text(bodies[i], spare);
    by_file[i] = check_kernels_in(bodies[i], text, by_body.at(bodies[i]));
  });
  // An argument that the kernels of several devices write is one finding.
  std::set<std::tuple<support::FileId, std::uint32_t, std::string>> seen;
  for (std::vector<support::Finding>& found : by_file) {
    for (support::Finding& finding : found) {
      const Diagnostic& diagnostic = finding.diagnostic;
      if (seen.emplace(finding.file, diagnostic.span.begin, diagnostic.message).second) {
        findings.push_back(std::move(finding));
      }
    }
  }
}

}  // namespace schemacheck::crosscheck

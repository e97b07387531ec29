#include "sources/python/bindings.hpp"

#include <utility>

namespace schemacheck::sources::python {
namespace {

constexpr std::size_t max_copied_bytes = 1024;

/// `ns::name.overload` for `torch.ops.ns.name.overload`; otherwise empty.
std::string name_of_operator_object(std::string origin) {
  constexpr std::string_view prefix = "torch.ops.";
  const std::size_t dot = origin.find('.', prefix.size());
  if (!origin.starts_with(prefix) || dot == std::string::npos) return {};
  if (origin.ends_with(".default")) origin.resize(origin.rfind('.'));
  return dot < origin.size() ? origin.replace(dot, 1, "::").substr(prefix.size()) : "";
}

}  // namespace

void BindingReader::read_binding(const CallSite& call, bool is_torch) {
  const Arguments& arguments = call.arguments;
  const Tokens first = arguments.at(0, "qualname");
  const Tokens receiver = is_torch ? Tokens{} : module_.receiver(call);
  if (const Library library = module_.library(receiver);
      library.evidence != Library::Evidence::None && code_.is(call.open - 1, "impl")) {
    return bind(call, arguments.at(0, "op_name"), library.space, arguments.at(1, "fn"),
                arguments.at(2, "dispatch_key"));
  }
  if (const Assignment* object =
          receiver.size() == 1 ? module_.names.certain(receiver.begin) : nullptr;
      object != nullptr && custom_ops_.contains(object->statement)) {
    return add_kernel(call, custom_ops_[object->statement], arguments.at(1, "fn"));
  }
  const bool is_name = contains(module_.strings.evaluate(first).text(), "::") ||
                       module_.names.certain_origin(first).starts_with("torch.ops.");
  if (is_name) return bind(call, first, {}, arguments.at(2, "func"), arguments.at(1, "types"));
  if (const Library library = module_.library(first); library.evidence != Library::Evidence::None) {
    bind(call, arguments.at(1, "name"), library.space, {}, arguments.at(2, "dispatch_key"));
  }
}

void BindingReader::read_defining_kernel(const CallSite& call, PythonKernel kernel,
                                         Tokens function) {
  const bool is_small =
      kernel.operator_name.size() <= max_copied_bytes &&
      (!kernel.mutates_args || kernel.mutates_args->span.size() <= max_copied_bytes);
  if (const auto decorated = code_.decorated_by(call.callee.begin); decorated && is_small) {
    custom_ops_[*decorated] = kernel;
  }
  add_kernel(call, std::move(kernel), function);
}

void BindingReader::bind(const CallSite& call, Tokens name, const LibraryNamespace& library,
                         Tokens function, Tokens dispatch_key) {
  StringValue value = module_.strings.evaluate(name);
  PythonKernel kernel{
      value.is_static ? value.text() : name_of_operator_object(module_.names.certain_origin(name)),
      library};
  if (value.is_static && !module_.is_guarded(call.open)) {
    facts_.bindings.push_back({std::move(value.mapped), library, module_.branches(call.open)});
    facts_.bindings.back().statement = module_.span(call);
  }
  // A meta kernel has no data to write.
  if (!is_one_of(module_.strings.evaluate(dispatch_key).text(), {"Meta", "meta"})) {
    add_kernel(call, std::move(kernel), function);
  }
}

Tokens BindingReader::applied_to(const CallSite& call) const {
  const TokenId next = code_.after(call.open);
  return code_.opens(next, "(") ? code_.arguments(next).at(0) : Tokens{};
}

void BindingReader::add_kernel(const CallSite& call, PythonKernel kernel, Tokens function) {
  if (kernel.operator_name.empty()) return;
  if (function.empty()) function = applied_to(call);
  if (function.empty()) {
    kernel.statement = code_.decorated_by(call.callee.begin).value_or(0);
  } else if (const Assignment* source = module_.names.certain(function.begin)) {
    if (source->kind == Assignment::Kind::Function && function.size() == 1) {
      kernel.statement = source->statement;
    } else if (source->kind == Assignment::Kind::Import) {
      kernel.import_path = module_.names.certain_origin(function);
    }
  }
  if (kernel.statement != 0 || !kernel.import_path.empty()) {
    facts_.python_kernels.push_back(std::move(kernel));
  }
}

}  // namespace schemacheck::sources::python

#include <algorithm>
#include <string>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

using Convention = registration::Binding::Convention;

bool runs_on_data(const registration::Binding& binding) {
  return binding.role == registration::Binding::Role::Kernel && binding.key.name != "Meta" &&
         binding.key.name != "meta";
}

bool fits(const Schema& schema, const Call& call) {
  return call.positional_count() <= schema.arguments().size() &&
         std::ranges::all_of(call.arguments, [&](const Passed& passed) {
           return passed.keyword.empty() ||
                  std::ranges::count(schema.arguments(), passed.keyword, &Argument::name) > 0;
         });
}

bool marks(const Schema& schema, const Passed& passed, std::size_t position) {
  if (passed.keyword.empty()) return schema.arguments()[position].is_write();
  return std::ranges::any_of(schema.arguments(), [&](Argument argument) {
    return argument.name() == passed.keyword && argument.is_write();
  });
}

}  // namespace

Interpreter::Kernels Interpreter::run(const Operator& op, std::span<const Value> arguments) {
  Kernels kernels;
  for (const Binding* binding : op.bindings) {
    if (!runs_on_data(*binding->fact)) continue;
    const Convention convention = (*binding)->convention;
    const std::size_t seen = kernels.ran.size();
    for (const Function* kernel : (*binding)->functions) {
      const std::optional<Call> call =
          dispatch(*op.schema, arguments, *kernel, convention == Convention::Stack);
      if (call && kernel->is_definition)
        kernels.ran.push_back({kernel, enter(*kernel, *call).result});
    }
    if (kernels.ran.size() == seen || (*binding)->may_shift_arguments()) kernels.is_whole = false;
  }
  if (atoms_.has_overflowed()) ledger_.lose_all();
  return kernels;
}

/// How the dispatcher calls the kernel. Empty if the kernel cannot take that.
std::optional<Call> Interpreter::dispatch(const Schema& schema, std::span<const Value> arguments,
                                          const Function& kernel, bool is_boxed) {
  const bool is_python = kernel.language == support::Language::Python;
  const std::string_view first_type =
      kernel.parameters.empty() ? std::string_view() : kernel.parameters[0].type.spelling;
  Call call{.where = kernel.where, .name = kernel.name};
  if (first_type.find("StableIValue") != std::string::npos) {
    Value stack;  // of a kernel that is boxed by hand
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      stack.add_all(wrap(arguments[position], position_key(position)));
    }
    return call.with_first({stack});
  }
  if (is_boxed) return std::nullopt;
  for (const Argument argument : schema.arguments()) {
    const bool is_named = is_python && argument.is_kwarg_only();
    call.arguments.push_back({.value = arguments[call.arguments.size()],
                              .keyword = is_named ? argument.name() : std::string_view()});
  }
  if (first_type.ends_with("DispatchKeySet") || kernel.is_method) call = call.with_first({});
  if (!is_python && kernel.parameters.size() != call.arguments.size()) return std::nullopt;
  return call;
}

Value Interpreter::call_operator(const registration::OperatorName& name, const Call& call) {
  std::string_view local = name.written.text();
  const bool is_aten = name.library.name == "aten" || local.starts_with("aten::");
  if (is_aten) {
    local.remove_prefix(local.starts_with("aten::") ? 6 : 0);
    const std::string_view base = local.substr(0, local.find('.'));
    // An argument of some operators is only called `out`, and their outputs have other names.
    const bool is_out_overload = local.substr(base.size()).ends_with("out");
    if (is_out_overload || call.positional_count() == call.arguments.size())
      return call_aten(base, call);
    if (torch::tensor_use(base) == torch::TensorUse::InPlace) return call_aten(base, call);
  }
  std::vector<const Operator*> operators = callees_.operators(call.where.file, name);
  std::erase_if(operators, [&](const Operator* op) { return !fits(*op->schema, call); });
  Call marked = call;
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    Passed& passed = marked.arguments[position];
    const auto is_marked = [&](const Operator* op) { return marks(*op->schema, passed, position); };
    if (!std::ranges::all_of(operators, is_marked)) passed.value = {};
  }
  for (const Operator* op : operators) {
    if (matters(marked)) write_marked(*op, marked);
  }
  // The other schema may lack a mark too.
  ledger_.lose(call.everything());
  return {};
}

/// A mark may be needless, so it is proof only if no kernel is in sight.
void Interpreter::write_marked(const Operator& op, const Call& marked) {
  std::vector<Value> arguments;
  for (const Argument argument : op.schema->arguments()) {
    const Passed* passed = marked.find(arguments.size(), argument.name());
    arguments.push_back(passed != nullptr
                            ? ledger_.noted(passed->value, marked.event(Event::Kind::Passed))
                            : Value());
  }
  const Kernels kernels = run(op, arguments);
  const Value all = marked.everything();
  const Event event = marked.event(Event::Kind::WrittenBy);
  if (kernels.ran.empty()) return write_all(all, event);
  if (!kernels.is_whole) ledger_.lose(all);
  ledger_.suspect(all, event);
}

}  // namespace schemacheck::project::effects

#include "registration/python/evaluator/torch_calls.hpp"

#include <algorithm>
#include <utility>

#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

using Role = Binding::Role;
using KeyKind = DispatchKey::Kind;

/// The keyword under which a decorator receives its function. No real keyword can be spelt so.
constexpr std::string_view decorated_function = "@";

bool is_library_module(std::string_view module) {
  return is_one_of(module, {"torch.library", "torch._library", "torch._library.custom_ops",
                            "torch._library.triton", "torch._library.infer_schema",
                            "torch._higher_order_ops.effects", "torch.fx", "torch.fx.node",
                            "torch._decomp", "torch._inductor.decomposition",
                            "torch._inductor.lowering", "torch._meta_registrations"});
}

/// The dispatch key that `impl` is given, or else that of its library.
Argument dispatch_key(Heap& heap, const Arguments& arguments, const LibraryObject& library) {
  const Argument key = arguments.at(2, "dispatch_key");
  return key && whole_text(heap.force(key.value)) != "" ? key : Argument{library.dispatch_key};
}

const LibraryObject* pointer_to(const std::optional<LibraryObject>& library) {
  return library ? &*library : nullptr;
}

}  // namespace

void TorchCalls::give_up(Location where, std::string_view reason) {
  if (!heap.budget.has_stalled()) recorder.add(Skipped{where, std::string(reason)});
}

void TorchCalls::note_unreachable(Location where) {
  recorder.add(make_refusal(Refusal::Kind::Unreachable, where,
                            "this registration comes after a `return`, so it never runs",
                            "move it out of the function"));
}

Value TorchCalls::call(Value callee, const Arguments& arguments) {
  const std::size_t attempts = recorder.attempts();
  const std::size_t known = recorder.sure_count();
  const Value result = dispatch(callee, arguments);
  if (recorder.sure_count() > known) heap.budget.note_progress();
  if (recorder.attempts() == attempts) return result;
  if (std::ranges::any_of(arguments.all(), is_from_caller, &Argument::value) ||
      is_from_caller(arguments.more_positional.value) ||
      is_from_caller(arguments.more_keywords.value) ||
      (is<Method>(callee) && is_from_caller(as<Method>(callee)->self)))
    ++open_count;
  return result;
}

Value TorchCalls::dispatch(Value callee, const Arguments& arguments) {
  const Call call{
      callee, arguments,
      interpreter.calls.sites().empty() ? callee->where : interpreter.calls.sites().back()};
  if (const auto* method = as<Method>(callee)) {
    if (const auto* library = as<LibraryObject>(method->self))
      return call_library_method(*library, method->name, call);
    if (const Value result =
            call_operator_method({method->self, method->self->where}, method->name, call))
      return result;
    return call_unresolved_method(*method, call);
  }
  const std::string_view name = external_name(callee);
  const std::string_view module = name.substr(0, name.rfind('.'));
  if (is_library_module(module)) return call_function(last_name(name), call);
  if (is_one_of(module, {"torch._custom_ops", "torch._custom_op.impl"}))
    return call_old_function(last_name(name), call);
  if (name == "inspect.signature" && call.at(0)) return definitions.inspect(call.at(0), call.where);
  return is<External, Unknown>(callee) ? call_unresolved_function(name, call) : nullptr;
}

Argument TorchCalls::given(Argument argument) {
  argument.value = heap.force(argument.value);
  return is<None>(argument.value) ? Argument{} : argument;
}

Argument TorchCalls::function_of(const Call& call, std::size_t position, std::string_view keyword) {
  const Argument decorated = call.arguments.named(decorated_function);
  if (decorated) return decorated;
  // Unknown keywords are other options, since the function is rarely passed among them.
  return given(position < call.arguments.positional.size() ? call.at(position)
                                                           : call.arguments.named(keyword));
}

Value TorchCalls::wait_for_function(const Call& call) {
  return heap.make(Partial{call.callee, call.arguments, decorated_function}, call.where);
}

Value TorchCalls::bind_or_wait(const Call& call, std::size_t position, std::string_view keyword,
                               BindCall bound) {
  bound.function = function_of(call, position, keyword);
  if (!bound.function) return wait_for_function(call);
  const Argument overrides = call.arguments.named("allow_override");
  bound.may_override = overrides && truth_of(heap.force(overrides.value)) != false;
  bindings_.bind(bound);
  return bound.function.value;
}

Value TorchCalls::call_function(std::string_view name, const Call& call) {
  if (name == "Library" || name == "_scoped_library") return make_library(call, name != "Library");
  if (name == "define") return define_apart(call);
  if (name == "custom_op" || name == "triton_op") return custom_op(call, name == "triton_op");
  if (name == "impl") return impl(call);
  if (name == "infer_schema") {
    return definitions.infer(
        {call.at(0), call.at(1, "mutates_args"), call.named("tags"), call.named("op_name").value},
        call.where);
  }
  if (!is_registering_word(name)) return nullptr;
  const Argument first = call.at(0, name == "impl_abstract" ? "qualname" : "op");
  if (is_one_of(name, {"register_decomposition", "register_lowering", "register_meta"})) {
    if (!call.arguments.named(decorated_function)) return wait_for_function(call);
    const Value ops = heap.force(first.value);
    for (const Value op : is<Items>(ops) ? items_of(heap, ops).values : std::vector{ops}) {
      bindings_.bind({operator_of(heap, {op}, {}),
                      name == "register_meta" ? Role::Fake : Role::Other,
                      function_of(call, 1, "")});
    }
    return function_of(call, 1, "").value;
  }
  return call_operator_method(first ? first : Argument{heap.unknown(call.where)}, name, call);
}

Value TorchCalls::call_operator_method(Argument op, std::string_view name, const Call& call) {
  // The function of the same name takes the operator before the other arguments.
  const std::size_t first = is<Method>(call.callee) ? 0 : 1;
  const auto bound = [&](Role role) {
    return BindCall{operator_of(heap, op, {.where = op.where}), role};
  };
  if (name == "register_fake" || name == "impl_abstract")
    return bind_or_wait(call, first, "func", bound(Role::Fake));
  if (name == "register_autograd") {
    BindCall backward = bound(Role::Backward);
    backward.setup_context = given(call.at(first + 1, "setup_context"));
    return bind_or_wait(call, first, "backward", backward);
  }
  if (name == "register_vmap") return bind_or_wait(call, first, "func", bound(Role::Other));
  if (name == "register_torch_dispatch")
    return bind_or_wait(call, first + 1, "func", bound(Role::Other));
  if (name == "py_impl") {
    const bool is_meta =
        external_name(heap.force(call.at(first).value)).ends_with("DispatchKey.Meta");
    return bind_or_wait(call, first + 1, "", bound(is_meta ? Role::Fake : Role::Other));
  }
  if (name == "register_kernel") {
    BindCall kernel = bound(Role::Kernel);
    kernel.keys = call.at(first, "device_types");
    kernel.key_kind =
        is<OperatorObject>(heap.force(op.value)) ? KeyKind::DeviceType : KeyKind::Either;
    return bind_or_wait(call, first + 1, "fn", kernel);
  }
  const bool is_effect =
      is_one_of(name, {"register_effect", "_register_effectful_op", "has_side_effect"});
  if (!is_effect && name != "register_autocast") return nullptr;
  bindings_.bind(bound(is_effect ? Role::Effect : Role::Other));
  return op.value;
}

Value TorchCalls::call_library_method(const LibraryObject& library, std::string_view name,
                                      const Call& call) {
  const auto op = [&] { return operator_of(heap, call.at(0, "op_name"), library.space); };
  if (name == "define") {
    const OperatorName* defined = definitions.define(
        {.schema = call.at(0, "schema"), .library = &library, .tags = call.named("tags")});
    return defined != nullptr ? heap.make(Text{defined->written.read_only()}, call.where) : nullptr;
  }
  if (name == "impl") {
    const Argument key = dispatch_key(heap, call.arguments, library);
    const Argument keyset = call.arguments.named("with_keyset");
    const bool takes_keys = keyset && truth_of(heap.force(keyset.value)) != false;
    // A project's own kind of library may give a decorator.
    return bind_or_wait(call, 1, "fn", {op(), Role::Kernel, {}, key, KeyKind::Key, takes_keys});
  }
  if (name == "_register_fake") bindings_.bind({op(), Role::Fake, call.at(1, "fn")});
  if (name == "_register_effectful_op") bindings_.bind({op(), Role::Effect});
  if (name == "_destroy" && !interpreter.is_silent()) recorder.note_destruction();
  return nullptr;
}

Value TorchCalls::define_apart(const Call& call) {
  const Argument first = call.at(0, "qualname");
  const Argument function = call.arguments.named(decorated_function);
  if (!first || !is_library(first.value)) {
    const std::optional<LibraryObject> library = library_of(call.arguments.named("lib"));
    definitions.define({first ? first : Argument{heap.unknown(call.where)}, call.at(1, "schema"),
                        pointer_to(library), Definer::PythonDefine, DefineCall::Form::OneLine,
                        call.named("tags")});
    return heap.make(None{}, call.where);
  }
  if (!function) return wait_for_function(call);
  const std::optional<LibraryObject> library = library_of(first);
  const OperatorName* name =
      definitions.define({.schema = call.at(1, "schema"), .library = pointer_to(library)});
  if (name != nullptr)
    bindings_.bind({.op = *name, .function = function, .is_part_of_definition = true});
  return function.value;
}

Value TorchCalls::impl(const Call& call) {
  const Argument first =
      call.at(0, "qualname") ? call.at(0, "qualname") : call.arguments.named("lib");
  const std::optional<LibraryObject> library =
      first && is_library(first.value) ? library_of(first) : std::nullopt;
  if (!library) {
    return bind_or_wait(call, 2, "func",
                        {operator_of(heap, first, {.where = first.where}),
                         Role::Kernel,
                         {},
                         call.at(1, "types"),
                         KeyKind::Either});
  }
  const Argument key = dispatch_key(heap, call.arguments, *library);
  return bind_or_wait(
      call, 3, "", {operator_of(heap, call.at(1, "name"), library->space), Role::Kernel, {}, key});
}

Value TorchCalls::custom_op(const Call& call, bool is_triton) {
  const Argument function = function_of(call, 1, "fn");
  if (!function) return wait_for_function(call);
  const Argument name = call.at(0, "name");
  // Each possible name makes an operator of its own, which later bindings must reach.
  if (is<Union>(heap.force(name.value)) && !call.arguments.positional.empty() &&
      !is<Union>(heap.force(call.named("schema").value))) {
    return interpreter.calls.for_each_alternative(name.value, [&](Value one) {
      Arguments chosen = call.arguments;
      chosen.positional.front().value = one;
      return custom_op({call.callee, chosen, call.where}, is_triton);
    });
  }
  const Argument mutates_args = call.named("mutates_args");
  const bool has_keyword_name = call.arguments.named("name") || call.arguments.named("fn");
  if (!name || !mutates_args || has_keyword_name) {
    Refusal refusal =
        make_refusal(Refusal::Kind::Form, recorder.statement(),
                     mutates_args ? "the operator's name and function must be passed by position"
                                  : "the call lacks the keyword `mutates_args`",
                     mutates_args ? "" : "pass `mutates_args=()` if the function writes nothing");
    refusal.lost = operator_of(heap, name, {});
    recorder.add(std::move(refusal));
    return heap.make(OperatorObject{}, call.where);
  }
  const Argument written = given(call.named("schema"));
  const Argument tags = call.named("tags");
  const Argument schema =
      written ? written : Argument{definitions.infer({function, mutates_args, tags}, call.where)};
  const OperatorName* const defined = definitions.define(
      {name, schema, nullptr, Definer::CustomOp, DefineCall::Form::Nameless, tags, mutates_args});
  if (defined != nullptr) {
    bindings_.bind({*defined, Role::Kernel, function, call.named("device_types"),
                    KeyKind::DeviceType, false, true});
    // `triton_op` makes the kernel its own fake.
    if (is_triton)
      bindings_.bind({.op = *defined, .role = Role::Fake, .is_part_of_definition = true});
  }
  return heap.make(OperatorObject{defined}, call.where);
}

/// `torch._custom_ops`, which came before `torch.library.custom_op`.
Value TorchCalls::call_old_function(std::string_view name, const Call& call) {
  const Argument first = call.at(0, "qualname");
  const Argument nothing{heap.make(Items{}, call.where), call.where};
  if (name == "infer_schema") {
    return definitions.infer(
        {call.at(0), call.at(1, "mutates_args") ? call.at(1, "mutates_args") : nothing},
        call.where);
  }
  const auto op = [&] { return operator_of(heap, first, {.where = first.where}); };
  if (name == "impl")
    return bind_or_wait(call, 1, "func", {op(), Role::Kernel, {}, {heap.unknown(call.where)}});
  if (name == "impl_abstract") return bind_or_wait(call, 1, "func", {op(), Role::Fake});
  if (name != "custom_op" || !first) return nullptr;
  const bool is_decorator = !external_name(call.callee).starts_with("torch._custom_ops.");
  const Argument second = given(call.at(1, is_decorator ? "manual_schema" : "func_or_schema"));
  const Argument function =
      is<Text>(second.value) ? Argument{} : function_of(call, 1, "func_or_schema");
  if (!second && !function) return wait_for_function(call);
  const Argument schema =
      function ? Argument{definitions.infer({function, nothing}, call.where)} : second;
  const OperatorName* const defined = definitions.define({first, schema});
  return is_decorator && function ? heap.make(OperatorObject{defined}, call.where) : function.value;
}

}  // namespace schemacheck::registration::python::evaluator

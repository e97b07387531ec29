#include "registration/python/evaluator/bindings.hpp"

#include <algorithm>
#include <utility>

#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// The calls in a wrapper that pass its `*args` on, and nothing else but its `**kwargs`.
struct Forwarding {
  Syntax rest;
  std::vector<Syntax> calls{};
  bool changes_something = false;

  void search(Syntax node) {
    if (is_forwarding(node, rest)) return calls.push_back(node);
    if (node.is_name(rest.name().text()) ||
        (node.is(Kind::Return) && !is_forwarding(node.value(), rest)))
      changes_something = true;
    for (const Syntax part : node.children()) search(part);
  }
};

DispatchKey dispatch_key_of(Value key, DispatchKey::Kind kind) {
  if (const auto text = whole_text(key)) {
    return text->empty() ? DispatchKey{} : DispatchKey{kind, std::string(*text), key->where};
  }
  std::string_view member = external_name(key);
  if (member.ends_with(".name")) member.remove_suffix(std::string_view(".name").size());
  if (const std::string_view name = last_name(member);
      member.substr(0, member.size() - name.size()).ends_with(".DispatchKey.") &&
      !name.ends_with(')')) {
    return {DispatchKey::Kind::Key, std::string(name), key->where};
  }
  return is<None>(key) ? DispatchKey{} : DispatchKey{DispatchKey::Kind::Unknown, {}, key->where};
}

}  // namespace

void Bindings::bind(const BindCall& call) {
  if (!call.op && call.role > Binding::Role::Fake) return recorder_.note_unknown();
  if (!call.op) {
    return recorder_.add(
        Skipped{.where = recorder_.statement(),
                .reason = "a kernel or a fake is bound to a name that is not known",
                .only_binds = true,
                .may_bind_kernel = call.role == Binding::Role::Kernel});
  }
  Binding binding{
      .op = *call.op,
      .role = call.role,
      .convention = call.is_adapted ? Binding::Convention::Adapted : Binding::Convention::Python,
      .function_where = call.function ? call.function.where : recorder_.statement(),
      .is_part_of_definition = call.is_part_of_definition,
      .may_override = call.may_override};
  if (call.function)
    add_function(
        call.function.value,
        call.role == Binding::Role::Backward ? nullptr : definitions_.described_by(binding.op),
        binding);
  if (call.setup_context) {
    Binding setup{.op = {}, .convention = Binding::Convention::Python};
    add_function(call.setup_context.value, nullptr, setup);
    if (setup.convention != Binding::Convention::Python) setup.functions.clear();
    binding.setup_contexts = std::move(setup.functions);
  }
  for (DispatchKey& key : read_keys(call)) {
    binding.key = std::move(key);
    if (heap_.budget.spend(1 + binding.op.written.text().size() / bytes_per_step))
      recorder_.add(binding);
  }
}

std::vector<DispatchKey> Bindings::read_keys(const BindCall& call) {
  const Value keys = heap_.force(call.keys.value);
  if (keys == nullptr) return {{}};
  std::vector<DispatchKey> found;
  for (const Value key : is<Items>(keys) ? items_of(heap_, keys).values : std::vector{keys}) {
    found.push_back(dispatch_key_of(heap_.force(key), call.key_kind));
  }
  return found;
}

void Bindings::add_function(Value function, const Closure* described, Binding& binding) {
  const Budget::Descent descent(heap_.budget);
  for (const Value one : heap_.alternatives(function)) {
    const auto* const closure = as<Closure>(one);
    if (external_name(one).ends_with(".fallthrough_kernel")) {
      binding.convention = Binding::Convention::Stack;
      binding.is_fallthrough = one == heap_.force(function);
    } else if (closure == nullptr || closure->is_disguised || !descent) {
      binding.convention = Binding::Convention::Adapted;
    }
    if (closure == nullptr || !descent) continue;
    const bool is_fake = binding.role == Binding::Role::Fake;
    // Wrappers use the kernel as the default fake. That matters only if it returns tensors.
    if (is_fake && closure == described && !contains(closure->node.hint().text(), "Tensor"))
      continue;
    if (const Value inner = closure == described ? nullptr : forwarded_by(*closure, described)) {
      add_function(inner, described, binding);
      continue;
    }
    // A wrapper has edited the schema, so another kernel need not fit the Python signature.
    if (described != nullptr && !is_fake && closure != described)
      binding.convention = Binding::Convention::Adapted;
    const auto* own = &closure->module().function(closure->node);
    const auto is_same = [&](const Function* other) { return other->where == own->where; };
    if (std::ranges::any_of(binding.functions, is_same)) continue;
    if (own->is_disguised && !closure->is_disguised) {
      auto plain = std::make_shared<const semantic::python::Function>(own->modules(), own->module(),
                                                                      own->node(), true);
      own = plain.get();
      recorder_.keep(std::move(plain));
    }
    binding.functions.push_back(own);
  }
}

/// The function to which a wrapper forwards its arguments, or null. If the operator is only
/// `described` by a function's signature, the wrapper may also add arguments and results.
Value Bindings::forwarded_by(const Closure& wrapper, const Closure* described) {
  const syntax::python::Nodes parameters = wrapper.node.parameters();
  const auto rest = std::ranges::find(parameters, syntax::python::Passing::Rest, &Syntax::passing);
  if (rest == parameters.end()) return nullptr;
  Forwarding forwarding{*rest};
  const Syntax body = wrapper.node.body();
  if (!heap_.budget.spend(body.span().size() / bytes_per_step)) return nullptr;
  forwarding.search(body);
  const bool returns_result = is_forwarding(body, *rest) ||
                              (body.is(Kind::Block) && !returned_values(wrapper.node).empty());
  const bool is_plain = rest == parameters.begin() && parameters.size() <= 2 && returns_result &&
                        !forwarding.changes_something;
  if (!is_plain && described == nullptr) return nullptr;
  Value target = nullptr;
  Value fallback = nullptr;
  for (const Syntax call : forwarding.calls) {
    const Value callee = call.callee().is(Kind::Name)
                             ? heap_.force(wrapper.scope->visible(call.callee().text()))
                             : nullptr;
    if (is<Closure>(callee) && as<Closure>(callee) == described) fallback = callee;
    if (is<None>(callee) || (fallback != nullptr && callee == fallback)) continue;
    if (!is<Closure>(callee) || (target != nullptr && target != callee)) return nullptr;
    target = callee;
  }
  return target != nullptr ? target : fallback;
}

}  // namespace schemacheck::registration::python::evaluator

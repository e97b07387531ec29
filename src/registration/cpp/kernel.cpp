#include "registration/cpp/kernel.hpp"

#include <algorithm>
#include <utility>

#include "registration/cpp/adaptor.hpp"
#include "registration/cpp/expression.hpp"
#include "registration/cpp/receiver.hpp"
#include "semantic/cpp/declared_function.hpp"
#include "semantic/cpp/linker.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::registration::cpp {
namespace {

using Convention = Binding::Convention;

constexpr unsigned most_kernel_wrappers = 8;
/// A name with more declarations than this says nothing about which one is meant.
constexpr std::size_t most_kernels_of_a_name = 64;

bool has_pack(const Function& function) {
  return std::ranges::count(function.parameters, Parameter::Kind::Rest, &Parameter::kind) > 0;
}

class KernelReader {
 public:
  KernelReader(const Symbols& symbols, const Context& context, Binding& binding, Facts& facts)
      : symbols_(symbols), context_(context), binding_(binding), facts_(facts) {}

  void read(Tokens tokens) {
    binding_.function_where = location_of(tokens);
    for (unsigned i = 0; i < most_kernel_wrappers && !tokens.empty(); ++i) {
      if (tokens[0].is_any({"&", "+"})) tokens = tokens.subspan(1);
      tokens = without_parentheses(tokens);
      if (tokens.empty()) return;
      if (tokens[0].is("[")) return read_lambda(tokens);
      const std::optional<Reference> reference = as_reference(tokens);
      if (reference) {
        tokens = unwrap(*reference);
      } else {  // a cast, as in `(Tensor (*)(Tensor)) f`
        tokens = tokens[0].is("(") ? tokens.subspan(after_group(tokens, 0)) : Tokens();
      }
    }
  }

 private:
  void read_lambda(Tokens tokens) {
    binding_.function_where = tokens[0].where();
    if (std::shared_ptr<const Function> lambda = make_lambda(symbols_, context_, tokens)) {
      binding_.functions = {lambda.get()};
      facts_.own_functions.push_back(std::move(lambda));
    }
  }

  /// Gives the expression that the reference wraps, or none once it has found the kernel.
  Tokens unwrap(const Reference& reference) {
    if (!reference.arguments) return unwrap_name(reference);
    const Token& wrapper = reference.last();
    const std::vector<Tokens> parts =
        split_at_commas(*reference.arguments, syntax::cpp::Angles::Nest);
    if (wrapper.is_any({"makeFromBoxedFunction", "makeFromBoxedFunctor", "makeFromBoxedKernel",
                        "makeFallthrough"})) {
      binding_.convention = Convention::Stack;
      binding_.is_fallthrough = wrapper.is("makeFallthrough");
      return {};
    }
    if (parts.empty()) return {};
    if (wrapper.is("TORCH_BOX")) {
      binding_.convention = Convention::StableBox;
    } else if (wrapper.is("dispatch") && parts.size() == 2) {
      binding_.key = read_dispatch_key(parts[0]);
    } else if (!wrapper.is_any(
                   {"TORCH_FN", "static_cast", "CppFunction", "makeFromUnboxedFunction", "move"})) {
      adapt(convention_of_adaptor(reference));
      return parts.size() == 1 ? parts[0] : Tokens();
    }
    return parts.back();
  }

  Tokens unwrap_name(const Reference& reference) {
    const Callees callees = find_callees(symbols_.files(), context_, reference.name);
    const Tokens adapted = adapted_function(reference);
    if (!adapted.empty() && !has_own_signature(callees)) {
      adapt(convention_of_template(reference, callees));
      return adapted;
    }
    binding_.function_where = location_of(reference.path);
    binding_.template_arguments = spelling_of(reference.template_arguments);
    for (const Declaration* one : callees.seen)
      binding_.functions.push_back(symbols_.function(*one));
    for (const Declaration* one : callees.linked) {
      binding_.linked_functions.push_back(binding_.functions.emplace_back(symbols_.function(*one)));
    }
    if (!callees.linked.empty()) add_other_arms(*callees.linked.front());
    const auto takes_stack = [](const semantic::Function* function) {
      return !function->parameters.empty() &&
             torch::is_stack_type(function->parameters[0].type.resolved);
    };
    if (std::ranges::any_of(binding_.functions, takes_stack))
      binding_.convention = Convention::Stack;
    return {};
  }

  /// Another `#if` arm may define the function with parameters that no declaration has.
  void add_other_arms(const Declaration& linked) {
    const Branches& arms = symbols_.function(linked)->branches;
    if (arms.empty()) return;
    for (const Declaration* one : symbols_.files().outline(linked.file).named(linked.name)) {
      if (!one->is(DeclarationKind::Function) || !one->is_definition || one->scope != linked.scope)
        continue;
      const Function* const other = symbols_.function(*one);
      if (are_exclusive_arms(arms, other->branches) &&
          std::ranges::count(binding_.functions, other) == 0)
        binding_.linked_functions.push_back(binding_.functions.emplace_back(other));
    }
  }

  [[nodiscard]] Convention convention_of_adaptor(const Reference& reference) const {
    const Callees callees = find_callees(symbols_.files(), context_, reference.name);
    return callees.seen.size() == 1 ? convention_behind(*symbols_.function(*callees.seen[0]))
                                    : Convention::Adapted;
  }

  [[nodiscard]] bool has_own_signature(const Callees& callees) const {
    return !callees.seen.empty() && std::ranges::none_of(callees.seen, [&](const Declaration* one) {
      return has_pack(*symbols_.function(*one));
    });
  }

  [[nodiscard]] Convention convention_of_template(const Reference& reference,
                                                  const Callees& callees) const {
    // Variable templates are not indexed. One can take its signature only from `f`.
    if (callees.seen.empty()) {
      return reference.template_arguments.empty() ? Convention::Adapted : Convention::Flattened;
    }
    const Convention first = convention_through(*symbols_.function(*callees.seen[0]));
    const bool all_agree = std::ranges::all_of(callees.seen, [&](const Declaration* one) {
      return convention_through(*symbols_.function(*one)) == first;
    });
    return all_agree ? first : Convention::Adapted;
  }

  void adapt(Convention convention) {
    if (convention == Convention::Typed || binding_.convention == Convention::Adapted) return;
    binding_.convention =
        binding_.convention == Convention::Typed ? convention : Convention::Adapted;
  }

  const Symbols& symbols_;
  const Context& context_;
  Binding& binding_;
  Facts& facts_;
};

}  // namespace

Callees find_callees(const Files& files, const Context& context, const Name& name) {
  Resolver resolver(files);
  LookupResult lookup = resolver.resolve(context, name, Resolver::Wanted::Anything);
  Callees callees{std::move(lookup.found)};
  const bool is_external = !lookup.external.parts.empty();
  if (is_external) callees.seen = find_elsewhere(files, context, lookup.external);
  if (is_external && callees.seen.empty()) {  // a missing header may have a `using`
    for (const Declaration* one : files.outline(context.file).named(name.parts.back())) {
      if (one->parent == nullptr && has_qualifiers(*one, name)) callees.seen.push_back(one);
    }
  }
  std::erase_if(callees.seen,
                [](const Declaration* one) { return !one->is(DeclarationKind::Function); });
  if (callees.seen.size() > most_kernels_of_a_name) return {};
  Linked linked = link(files, context.file, callees.seen);
  callees.linked = std::move(linked.definitions.empty() ? linked.strays : linked.definitions);
  return callees;
}

void read_kernel(const Symbols& symbols, const Context& context, Tokens expression,
                 Binding& binding, Facts& facts) {
  KernelReader(symbols, context, binding, facts).read(expression);
}

}  // namespace schemacheck::registration::cpp

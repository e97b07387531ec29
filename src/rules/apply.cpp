#include "rules/apply.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "rules/bindings.hpp"
#include "rules/names.hpp"
#include "rules/operator_checks.hpp"
#include "rules/project_checks.hpp"
#include "rules/project_rule.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::detail::rules {
namespace {

bool is_const_in_kernels(const project::Operator& op, std::size_t position) {
  const auto is_const_in = [&](const semantic::Function* kernel) {
    return kernel->parameters.size() == op.schema->arguments().size() &&
           kernel->parameters[position].type.is_const;
  };
  return std::ranges::all_of(op.bindings, [&](const project::Binding* binding) {
    const std::vector<const semantic::Function*>& functions = (*binding)->functions;
    return (*binding)->role != Role::Kernel ||
           (!functions.empty() && std::ranges::all_of(functions, is_const_in));
  });
}

class OperatorEvidence final : public Evidence {
 public:
  OperatorEvidence(const project::Operator& op, const project::Project& project)
      : op_(op), project_(project) {}

  [[nodiscard]] Wording wording() const override {
    if (op_.origin() == registration::Origin::Hints || !knows_defaults()) return Wording::Hints;
    return op_.origin() == registration::Origin::Kernel ? Wording::Kernel : Wording::Schema;
  }

  [[nodiscard]] bool has_checked_tags() const override {
    return op_.definition->definer != registration::Definer::Cpp;
  }

  [[nodiscard]] bool may_have_cpp_kernel() const override {
    return op_.definition->definer == registration::Definer::Cpp || !has_role(op_, Role::Kernel) ||
           std::ranges::any_of(op_.bindings, [](const project::Binding* binding) {
             return (*binding)->language == support::Language::Cpp;
           });
  }

  [[nodiscard]] bool needs_automatic_fake() const override {
    return !has_fake(op_) && has_only_device_kernels();
  }

  [[nodiscard]] bool knows_defaults() const override {
    return op_.origin() != registration::Origin::Signature;
  }

  [[nodiscard]] bool has_backward() const override { return has_role(op_, Role::Backward); }
  [[nodiscard]] bool lists_writes() const override {
    return op_.definition->mutates_args.has_value();
  }

  [[nodiscard]] std::string_view why_not_compiled() const override {
    if (has_kernel_for(op_, "Functionalize")) return "its `Functionalize` kernel decides instead";
    if (is_traced_through()) return traced_through;
    return is_compiled() ? "" : "no fake, Meta kernel or tag shows that the operator is compiled";
  }

  [[nodiscard]] std::string_view why_not_dropped() const override {
    if (has_role(op_, Role::Effect)) return "an effect is registered for it, which keeps the call";
    if (is_traced_through()) return traced_through;
    const analysis::Effects& effects = project_.analyses().effects(op_);
    bool only_reads = has_role(op_, Role::Kernel);
    for (std::size_t i = 0; i < effects.arguments.size(); ++i) {
      if (!is_tensor_like(op_.schema->arguments()[i].type())) continue;
      only_reads = only_reads && effects.arguments[i].written == analysis::Written::No;
    }
    if (only_reads || project_.analyses().conduct(op_).acts_outside)
      return "its kernel acts outside its tensors";
    if (is_compiled() || !has_only_device_kernels() || may_write(effects)) return "";
    return "it has no fake, so `torch.compile` breaks the graph at the call, and keeps it";
  }

 private:
  static constexpr std::string_view traced_through =
      "its composite kernel only calls ATen, so `torch.compile` traces through it";

  [[nodiscard]] bool is_traced_through() const {
    return has_kernel_for(op_, "CompositeImplicitAutograd") &&
           project_.analyses().conduct(op_).is_traceable;
  }

  [[nodiscard]] bool is_compiled() const {
    const registration::Definition& definition = *op_.definition;
    return definition.definer == registration::Definer::CustomOp || definition.has_compile_tag ||
           definition.out_tag || definition.inplace_tag || has_role(op_, Role::Fake) ||
           has_kernel_for(op_, "Meta");
  }

  /// Whether every kernel is for a device. A kernel for any other key also runs on fake tensors.
  [[nodiscard]] bool has_only_device_kernels() const {
    return has_role(op_, Role::Kernel) &&
           std::ranges::all_of(op_.bindings, [](const project::Binding* binding) {
             return (*binding)->role != Role::Kernel || torch::is_device_key(key_of(*binding));
           });
  }

  /// Whether anything hints at a missing mark, which is a mistake even in eager mode.
  [[nodiscard]] bool may_write(const analysis::Effects& effects) const {
    for (std::size_t i = 0; i < effects.arguments.size(); ++i) {
      const Argument argument = op_.schema->arguments()[i];
      if (!is_tensor_like(argument.type())) continue;
      if (effects.arguments[i].written >= analysis::Written::Probably ||
          is_named_like_an_output(argument.name()) || !is_const_in_kernels(op_, i)) {
        return true;
      }
    }
    return false;
  }

  const project::Operator& op_;
  const project::Project& project_;
};

ValidateOptions options_for(const registration::Definition& definition, TorchRange torch,
                            const RuleSet& chosen) {
  ValidateOptions options{.rules = chosen,
                          .torch = definition.guard.narrow(torch),
                          .has_out_tag = definition.out_tag.has_value(),
                          .has_inplace_tag = definition.inplace_tag.has_value()};
  if (definition.library.kind == registration::LibraryNamespace::Kind::Literal) {
    options.library_namespace = definition.library.name;
  }
  return options;
}

}  // namespace

std::vector<support::Finding> check_operator(const project::Operator& op,
                                             const project::Project& project,
                                             const RuleSet& wanted) {
  if (op.is_from_registry()) return {};
  // A wrapper's schema may differ from the signature, but it keeps the marks and the defaults,
  // and it calls the kernel and the fake alike.
  const bool is_described = op.is_signature_only();
  RuleSet chosen = is_described ? RuleSet() : wanted;
  for (const char* code :
       {"default-type", "unmarked-write", "needless-write", "undeclared-alias", "fake-shape",
        "fake-dtype", "fake-device", "fake-strides", "fake-alias"}) {
    if (is_described && wanted.contains(code)) chosen.enable(code);
  }
  const ValidateOptions options = options_for(*op.definition, project.torch(), chosen);
  const OperatorEvidence evidence(op, project);
  Reporter reporter(chosen, &op.definition->schema);
  check_schema(Subject(*op.schema, options, evidence), reporter);
  run_operator_checks(reporter, op, project);
  return std::move(reporter).take_findings();
}

std::string why_no_write_mark(const project::Operator& op, const project::Project& project) {
  const ValidateOptions options = options_for(*op.definition, project.torch(), {});
  return why_no_write_mark(Subject(*op.schema, options, OperatorEvidence(op, project)));
}

std::vector<support::Finding> check_project(const project::Project& project,
                                            const RuleSet& chosen) {
  Reporter reporter(chosen);
  run_project_checks(reporter, project);
  if (reporter.begin("namespace-mismatch")) check_binding_namespaces(project, reporter);
  return std::move(reporter).take_findings();
}

}  // namespace schemacheck::detail::rules

#include <algorithm>

#include <fmt/format.h>

#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule definition_form_rule{
    .code = "definition-form",
    .group = "registration",
    .summary = "A name or a form that the defining call refuses",
    .harm =
        "`torch.library.define` and `custom_op` take `namespace::name` apart from a signature that "
        "starts at `(`, and raise otherwise. `define` also wants one line, with one space on each "
        "side of `->`. `custom_op` refuses a keyword-only tensor, and `device_types` for an "
        "operator with no tensor or `device` to dispatch on. An `IMPL` library defines nothing.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x)->Tensor"))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor"))py",
    .limits =
        "A registering function from outside the project is not checked, since its rules are not "
        "known.",
};

namespace {

/// From this release on, `custom_op` selects a device by an argument.
constexpr TorchVersion device_arguments{2, 5};

void check_keyword_only_tensors(const project::Operator& op, Reporter& reporter) {
  if (op.definition->out_tag || op.definition->has_unread_tags) return;
  for (const Argument argument : op.schema->arguments()) {
    if (!argument.is_kwarg_only() || !is_tensor_like(argument.type())) continue;
    reporter
        .report(argument.name_span(), fmt::format("`custom_op` refuses the keyword-only tensor {}",
                                                  support::quote(argument.name())))
        .kind("keyword-only")
        .help("move it before the `*`");
    return;
  }
}

void check_device_types(const project::Operator& op, Reporter& reporter) {
  const Range<Argument> arguments = op.schema->arguments();
  const auto selects_device = [](Argument argument) {
    return is_tensor_like(argument.type()) ||
           (argument.type().kind() == TypeKind::Device && argument.name() == "device");
  };
  if (std::any_of(arguments.begin(), arguments.end(), selects_device)) return;
  for (const project::Binding* binding : op.bindings) {
    if ((*binding)->key.kind != registration::DispatchKey::Kind::DeviceType) continue;
    reporter
        .report((*binding)->key.where,
                fmt::format("{} has a kernel for one device, but takes no tensor to select it by",
                            support::quote(op.name.display())))
        .kind("no-tensor")
        .help("add a parameter `device: torch.device`, or leave out `device_types`");
    return;
  }
}

}  // namespace

void check_definition_form(const project::Operator& op, const project::Project& project,
                           Reporter& reporter) {
  if (op.definition->definer != registration::Definer::CustomOp) return;
  check_keyword_only_tensors(op, reporter);
  if (project.torch().newest >= device_arguments) check_device_types(op, reporter);
}

void check_definition_form(const project::Project& project, Reporter& reporter) {
  report_refusals(project, registration::Refusal::Kind::Form, reporter);
}

}  // namespace schemacheck::detail::rules

#include <algorithm>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unreachable_operator_rule{
    .code = "unreachable-operator",
    .group = "registration",
    .severity = Severity::Warning,
    .summary =
        "An operator with only device kernels and no tensor to dispatch on, or whose `Library` "
        "dies with its function",
    .harm =
        "The dispatcher chooses a device's kernel by the tensors that are passed, so without any "
        "each call raises a `NotImplementedError`. A Python `Library` takes its operators with it "
        "when it is collected.",
    .bad = R"py(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("seed(int value) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CUDA, m) { m.impl("seed", seed); })py",
    .good = R"py(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("seed(int value) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CompositeExplicitAutograd, m) { m.impl("seed", seed); })py",
    .limits =
        "It does not check an operator if the dispatch key of any of its kernels is not known. Nor "
        "does it check one that takes and returns nothing, which may only serve to load the "
        "library. A local `Library` is fine in a test or an example.",
};

namespace {

bool may_select_a_device(Argument argument) {
  const TypeKind kind = base_type(argument.type()).kind();
  return kind == TypeKind::Tensor || kind == TypeKind::Any || kind == TypeKind::Variable ||
         kind == TypeKind::Union || kind == TypeKind::Generator;
}

/// The first kernel, if every kernel is for a device.
const project::Binding* device_only_kernel(const project::Operator& op) {
  const project::Binding* first = nullptr;
  for (const project::Binding* binding : op.bindings) {
    if ((*binding)->role != Role::Kernel || serves_as_fake(*binding)) continue;
    if (!torch::is_device_key(key_of(*binding))) return nullptr;
    if (first == nullptr) first = binding;
  }
  return first;
}

}  // namespace

void check_unreachable_operator(const project::Operator& op, const project::Project& /*project*/,
                                Reporter& reporter) {
  // `custom_op` and torchgen add a kernel that selects the device.
  const registration::Definer definer = op.definition->definer;
  if (definer == registration::Definer::CustomOp || definer == registration::Definer::Yaml) return;
  const Range<Argument> arguments = op.schema->arguments();
  if (op.name.space.is_builtin() || op.schema->is_vararg()) return;
  if (arguments.empty() && op.schema->returns().empty()) return;
  if (std::any_of(arguments.begin(), arguments.end(), may_select_a_device)) return;
  const project::Binding* kernel = device_only_kernel(op);
  if (kernel == nullptr) return;
  reporter
      .report(op.name_where(),
              fmt::format("no call can reach the {} kernel of {}, which takes no tensor",
                          key_of(*kernel), support::quote(op.name.display())))
      .kind("no-tensor")
      .also((*kernel)->function_where, "only a tensor on that device selects this kernel")
      .help("bind it to `CompositeExplicitAutograd`");
}

void check_unreachable_operator(const project::Project& project, Reporter& reporter) {
  for (const project::Library& library : project.libraries()) {
    if (!library->dies_with_function || project.stands_alone(library.unit)) continue;
    reporter
        .report(library->library.where,
                "this `Library` is a local, so its operators vanish when the function returns")
        .kind("local-library")
        .help("keep it in a variable of the module");
  }
}

}  // namespace schemacheck::detail::rules

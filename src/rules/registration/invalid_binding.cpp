#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/compile/obstacles.hpp"
#include "rules/names.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule invalid_binding_rule{
    .code = "invalid-binding",
    .group = "registration",
    .summary =
        "A binding that raises: an unknown dispatch key, a backward for an operator that writes",
    .harm =
        "PyTorch raises when the module is imported. It refuses a backward for an operator that "
        "writes, returns nothing or a view, or takes a keyword-only tensor, and a fake beside a "
        "kernel that has no key. A device kernel that is also bound as Meta fails under "
        "`torch.compile`, where tensors have no memory.",
    .bad = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("blur(Tensor x) -> Tensor")
lib.impl("blur", blur, "cuda"))py",
    .good = R"py(# ops.py
lib = torch.library.Library("lab", "DEF")
lib.define("blur(Tensor x) -> Tensor")
lib.impl("blur", blur, "CUDA"))py",
    .limits =
        "A device type or a key that a plug-in could have added, such as `npu` or `NPU`, is "
        "accepted. The two findings about fakes and Meta kernels are warnings. A device kernel "
        "that is bound as Meta is reported only if it takes a tensor's memory, and does not test "
        "for the meta device first.",
};

namespace {

using KeyKind = registration::DispatchKey::Kind;

bool is_known_key(const registration::DispatchKey& key) {
  const auto keys = torch::dispatch_keys();
  if (key.kind != KeyKind::DeviceType && std::ranges::find(keys, key.name) != keys.end())
    return true;
  return key.kind != KeyKind::Key &&
         (torch::key_of_device(key.name) || (key.kind == KeyKind::Either && key.name == "default"));
}

support::Suggester closest_key(const registration::DispatchKey& key) {
  support::Suggester suggester(std::string_view(key.name).substr(0, key.name.find(':')));
  const bool is_capitalised =
      std::ranges::any_of(key.name, [](char c) { return c != support::to_lower(c); });
  if (key.kind == KeyKind::Key || (key.kind == KeyKind::Either && is_capitalised)) {
    for (const std::string_view known : torch::dispatch_keys()) suggester.consider(known);
  } else {
    for (const torch::DeviceType& device : torch::device_types()) suggester.consider(device.name);
  }
  return suggester;
}

/// A plug-in names its device type in lower case and its key in capitals, as in `npu` and
/// `AutogradNPU`. Such a name is often one letter away from `cpu`.
bool could_be_plug_in(const registration::DispatchKey& key, const support::Suggester& closest) {
  const std::string_view device = torch::device_part(key.name);
  const auto lacks = [&](char first, char last) {
    return std::ranges::none_of(device, [&](char c) { return c >= first && c <= last; });
  };
  const bool is_spelt_so = (key.kind != KeyKind::Key && lacks('A', 'Z')) ||
                           (key.kind != KeyKind::DeviceType && lacks('a', 'z'));
  if (!is_spelt_so || contains(device, ":") || torch::is_device_key(device)) return false;
  return !is_one_of(device, {"gpu", "GPU"}) && (device.size() < 4 || !closest.is_certain());
}

// In C++ the compiler refuses an unknown key.
void check_key_name(const project::Binding& binding, Reporter& reporter) {
  const registration::DispatchKey& key = binding->key;
  if (binding->language != support::Language::Python || key.name.empty()) return;
  if (key.kind == KeyKind::None || key.kind == KeyKind::Unknown || is_known_key(key)) return;
  const support::Suggester closest = closest_key(key);
  if (could_be_plug_in(key, closest)) return;
  Report report = reporter.report(
      key.where, fmt::format("{} is not a {}", support::quote(key.name),
                             key.kind == KeyKind::DeviceType ? "device type" : "dispatch key"));
  report.kind("key");
  if (const auto meant = closest.best()) report.help(fmt::format("did you mean `{}`?", *meant));
}

struct Obstacle {
  std::string reason;
  Span span;
};

std::optional<Obstacle> obstacle_to_backward(const project::Operator& op) {
  for (const Argument argument : op.schema->arguments()) {
    const std::string name = support::quote(argument.name());
    if (argument.is_write()) return Obstacle{"writes " + name, argument.span()};
    if (argument.is_kwarg_only() && is_tensor_like(argument.type())) {
      return Obstacle{fmt::format("takes the tensor {} by keyword only", name), argument.span()};
    }
  }
  const Range<Argument> returns = op.schema->returns();
  if (returns.empty()) return Obstacle{"returns nothing", op.schema->returns_span()};
  if (!op.is_from_registry() && op.definition->definer == registration::Definer::CustomOp)
    return {};
  for (const Argument returned : returns) {
    if (returned.alias()) return Obstacle{"returns a view", returned.span()};
  }
  return std::nullopt;
}

void check_backward(const project::Binding& binding, const Variants& variants, Reporter& reporter) {
  if (variants.size() != 1 || variants.front()->is_signature_only()) return;
  const std::optional<Obstacle> obstacle = obstacle_to_backward(*variants.front());
  if (!obstacle) return;
  Report report =
      reporter.report(binding->function_where,
                      fmt::format("`register_autograd` refuses {}, which {}",
                                  support::quote(binding.name.display()), obstacle->reason));
  show_schema(report, *variants.front(), obstacle->span);
  report.kind("backward")
      .help("register the backward for an operator that only returns new tensors");
}

void check_device_code(const project::Project& project, const project::Binding& meta,
                       const project::Operator& op, Reporter& reporter) {
  const analysis::Obstacle* use = address_in_shared_kernel(project, op, meta);
  if (use == nullptr) return;
  reporter
      .report(meta->function_where, fmt::format("the device kernel of {} is also its Meta kernel",
                                                support::quote(meta.name.display())))
      .severity(Severity::Warning)
      .kind("device-code")
      .also(use->where, "a meta tensor has no memory to use here")
      .help("bind a function that only makes the results, as with `empty_like`");
}

void check_composite(const project::Binding& fake, const project::Operator& op,
                     Reporter& reporter) {
  if (fake->language != support::Language::Python) return;
  for (const project::Binding* other : op.bindings) {
    if ((*other)->role != Role::Kernel || key_of(*other) != "CompositeImplicitAutograd") continue;
    // Python refuses only if the kernel comes first, as one from C++ must.
    if ((*other)->language != support::Language::Cpp) continue;
    reporter
        .report(fake->op.written.location(),
                fmt::format("PyTorch refuses a fake for {}, whose kernel has no dispatch key",
                            support::quote(fake.name.display())))
        .severity(Severity::Warning)
        .kind("composite")
        .also((*other)->function_where, "this counts as `CompositeImplicitAutograd`")
        .help("bind the kernel to its device, or to `CompositeExplicitAutograd`");
    return;
  }
}

}  // namespace

void check_invalid_binding(const project::Project& project, Reporter& reporter) {
  for (const project::Binding& binding : project.bindings()) {
    check_key_name(binding, reporter);
    if (binding->role == Role::Backward) {
      check_backward(binding, variants_for(binding, project), reporter);
    } else if (serves_as_fake(binding)) {
      const Variants variants = variants_for(binding, project);
      if (variants.size() != 1) continue;
      check_device_code(project, binding, *variants.front(), reporter);
      check_composite(binding, *variants.front(), reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules

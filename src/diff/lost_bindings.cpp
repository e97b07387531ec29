#include "diff/lost_bindings.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::diff {
namespace {

using detail::rules::key_of;
using detail::rules::Role;

/// Empty for a binding whose loss breaks no caller, or whose key is not known.
std::string service_of(const project::Binding& binding) {
  const std::string_view key = binding->role == Role::Kernel ? key_of(binding) : "";
  if (detail::rules::serves_as_fake(binding)) return "fake";
  if (binding->role == Role::Backward || key.starts_with("Autograd")) return "backward";
  if (key.starts_with("Composite")) return "kernel";
  return torch::is_device_key(key) ? fmt::format("{} kernel", key) : "";
}

bool provides(const project::Binding& binding, const std::string& service) {
  const std::string own = service_of(binding);
  if (own == service || binding->role != Role::Kernel) return own == service;
  const std::string_view key = key_of(binding);
  if (key.empty() || key == "CompositeImplicitAutograd") return true;
  // A kernel for all devices may be narrowed to those that it really served.
  return service.ends_with("kernel") &&
         (own == "kernel" || (service == "kernel" && own.ends_with(service)));
}

std::ptrdiff_t count_unread(const project::Project& project) {
  return std::ranges::count_if(project.skipped(),
                               [](const auto& skipped) { return skipped->only_binds; });
}

}  // namespace

LostBindings::LostBindings(const Version& before, const Version& after)
    : before_(before.run.project), after_(after.run.project) {
  // The binding may have moved to where this run does not see it.
  if (!after.is_complete || (!after_->is_whole() && after.named_file.empty()) ||
      count_unread(*after_) > count_unread(*before_))
    return;
  for (const project::Operator& op : before_->operators()) olds_[op.definition] = &op;
  for (const project::Binding& binding : after_->bindings())
    news_.emplace(binding.name.local(), &binding);
}

std::vector<LostBindings::Loss> LostBindings::of(Pair pair) const {
  if (pair.before == nullptr || pair.after == nullptr || pair.is_stand_in) return {};
  const registration::Definition* now = pair.after->loaded->definition;
  const auto old = olds_.find(pair.before->loaded->definition);
  // A list has no bindings, and a generator writes those of YAML.
  if (old == olds_.end() || now == nullptr || now->definer == registration::Definer::Yaml)
    return {};
  const project::Operator& op = *old->second;
  const project::Namespace space = project::QualifiedName::of(pair.after->name, {}).space;
  const auto [first, last] = news_.equal_range(pair.after->local_name());
  // PyTorch makes the fake of such an operator itself.
  const bool needs_fake =
      !pair.after->schema().returns().empty() && !now->out_tag && !now->inplace_tag;
  std::set<std::string> seen{"", needs_fake ? "" : "fake"};
  std::vector<Loss> losses;
  for (const project::Binding* binding : op.bindings) {
    std::string service = service_of(*binding);
    const auto keeps = [&](const auto& entry) {
      const project::Binding& other = *entry.second;
      return other.name.space.could_be(space) && provides(other, service) &&
             (!after_->stands_alone(other.unit) || pair.after->is_copy);
    };
    if ((before_->stands_alone(binding->unit) && !pair.before->is_copy) ||
        !seen.insert(service).second || std::any_of(first, last, keeps))
      continue;
    std::string advice = service == "fake"
                             ? "`torch.compile` and `torch.export` can no longer trace it"
                         : service == "backward" ? "callers can no longer differentiate through it"
                                                 : "the calls that it served now raise";
    losses.push_back({std::move(service), std::move(advice), (*binding)->function_where});
  }
  return losses;
}

}  // namespace schemacheck::diff

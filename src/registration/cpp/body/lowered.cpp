#include "registration/cpp/body/lowered.hpp"

namespace schemacheck::registration::cpp::body {
namespace {

void append(std::vector<const semantic::Function*>& all, const std::vector<const Function*>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// A member that the classes do not show, since it comes from a base or a specialisation.
Target inherited(const Found& owner, std::string_view name) {
  Target target;
  if (name != "apply") return target;
  // That of `torch::autograd::Function`, which calls the class's `forward`.
  for (const Class* type : owner.classes) append(target.methods, type->methods("forward"));
  target.is_class = !target.methods.empty();
  if (target.is_class) target.outside = name;
  return target;
}

}  // namespace

Target Lowered::find_target(std::uint32_t global) const {
  const Name* name = std::get_if<Name>(&globals[global]);
  if (name == nullptr) return {.op = *std::get<1>(globals[global])};
  if (name->parts.empty()) return {};
  Found found = function_.look_up(*name);
  if (found.functions.empty() && found.classes.empty() && name->parts.size() > 1) {
    const Found owner =
        function_.look_up({{name->parts.begin(), name->parts.end() - 1}, name->is_global});
    if (!owner.classes.empty()) return inherited(owner, name->parts.back());
  }
  Target target{.outside = std::move(found.external), .is_class = !found.classes.empty()};
  if (!found.constants.empty()) target.outside = name->text();
  if (!target.is_class) {
    append(target.functions, found.functions);
    return target;
  }
  for (const Class* type : found.classes) append(target.functions, type->constructors());
  for (const Field& field : found.classes.front()->fields())
    target.members.emplace_back(field.name);
  return target;
}

Body::Methods Lowered::find_methods(const MethodName& wanted) const {
  Methods all;
  if (!wanted.type) append(all, function_.any_methods(wanted.name));
  const Name* type_name = wanted.type ? std::get_if<Name>(&globals[*wanted.type]) : nullptr;
  if (type_name == nullptr || type_name->parts.empty()) return all;
  for (const Class* type : function_.look_up(*type_name).classes)
    append(all, type->methods(wanted.name));
  return all;
}

}  // namespace schemacheck::registration::cpp::body

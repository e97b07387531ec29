#include "ir/cpp/cpp_body.hpp"

#include <algorithm>

#include "ir/cpp/lower.hpp"

namespace schemacheck::ir::cpp {
namespace {

using semantic::cpp::Class;
using semantic::cpp::Found;

Functions methods_in(const Found& found, std::string_view name) {
  Functions all;
  for (const Class* type : found.classes) {
    const auto methods = name.empty() ? type->constructors() : type->methods(name);
    all.insert(all.end(), methods.begin(), methods.end());
  }
  return all;
}

}  // namespace

std::string CppBody::spelling(std::int64_t global) const {
  const Name* name = std::get_if<Name>(&globals[global]);
  return name != nullptr ? name->text() : std::string();
}

Found CppBody::look_up(const Name& name) const {
  if (name.parts.empty()) return {};
  if (type_ != nullptr) return type_->look_up(name);
  return function_ != nullptr ? function_->look_up(name, usings) : constant_->look_up(name);
}

Target CppBody::find_target(std::int64_t global) const {
  const Name* name = std::get_if<Name>(&globals[global]);
  if (name == nullptr) return {.op = *std::get<1>(globals[global])};
  // It stands for a class that the body defines, with a union in it.
  if (name->parts.size() == 1 && name->parts[0] == "union")
    return {.is_class = true, .is_union = true};
  Found found = look_up(*name);
  if (!found.classes.empty()) {
    Target type{.functions = methods_in(found, {}),
                .is_class = true,
                .is_union = found.classes.front()->is_union()};
    for (const semantic::cpp::Field& field : found.classes.front()->fields())
      type.fields.emplace_back(field.name);
    return type;
  }
  if (!found.constants.empty())
    return {.value = found.constants.size() == 1 ? lower(clock_, *found.constants[0]) : nullptr};
  if (!found.functions.empty()) {
    Target target{{found.functions.begin(), found.functions.end()}};
    target.is_stub = found.is_stub;
    // A model may describe a library of which the project has only the header.
    if (std::ranges::none_of(found.functions, &semantic::Function::is_definition))
      target.externals = {name->text()};
    return target;
  }
  if (name->parts.size() > 1) {
    // A member that the classes do not show comes from a base or a specialisation.
    const Found owner = look_up({{name->parts.begin(), name->parts.end() - 1}, name->is_global});
    if (!owner.classes.empty() && name->parts.back() != "apply")
      return {.value = lower(clock_, *owner.classes.front(), name->parts.back())};
    if (!owner.classes.empty()) {
      return {.functions = methods_in(owner, "forward"),
              .takes_context = true,
              .backwards = methods_in(owner, "backward")};
    }
  }
  return {.externals = std::move(found.external_names)};
}

Target CppBody::find_member(std::int64_t global, std::string_view name) const {
  const Name* type = std::get_if<Name>(&globals[global]);
  Target member;
  for (const Class* one : type != nullptr ? look_up(*type).classes : Found().classes) {
    if (std::shared_ptr<const Body> body = lower(clock_, *one, name))
      (member.value == nullptr ? member.value : member.variants.emplace_back()) = body;
  }
  return member;
}

Functions CppBody::find_methods(std::int64_t global, std::string_view name) const {
  if (global >= 0) {
    const Name* type = std::get_if<Name>(&globals[global]);
    return type != nullptr ? methods_in(look_up(*type), name) : Functions();
  }
  if (function_ == nullptr) return {};
  auto namesakes =
      global == any_class ? function_->any_methods(name) : function_->defined_elsewhere(name);
  if (global == no_class) std::erase_if(namesakes, [](const auto* one) { return !one->is_global; });
  return {namesakes.begin(), namesakes.end()};
}

}  // namespace schemacheck::ir::cpp

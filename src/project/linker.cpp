#include "project/linker.hpp"

#include <utility>

#include <fmt/format.h>

namespace schemacheck::project {

Linker::Linker(const support::Clock& clock, std::function<void(FileId)> read_facts)
    : read_facts_(std::move(read_facts)), account_(clock, [this](const std::string& name) {
        answers_.read();
        const auto account = accounts_.find(name);
        return account != accounts_.end() ? account->second : std::string();
      }) {}

bool Linker::link(const Model& model) {
  model_ = &model;
  exports_.clear();
  const auto before = std::exchange(accounts_, {});
  for (const Operator& op : model.operators()) {
    if (op.is_from_registry()) continue;
    std::string& account = accounts_[op.name.base];
    account.append(op.name.space.name).append(op.schema->text());
    for (const Binding* binding : op.bindings)
      account.append(std::to_string(binding->unit)).push_back(' ');
  }
  for (const Named<registration::Export>& offered : model.exports()) {
    exports_[offered.name.base].push_back(&offered);
    accounts_[offered.name.base] += fmt::format("{} {}", offered.unit, offered.name.display());
  }
  return accounts_ != before;
}

std::vector<analysis::Implementation> Linker::operators(
    FileId file, const registration::OperatorName& name) const {
  QualifiedName resolved = model_->resolve(file, name);
  static_cast<void>(account_.get(resolved.base));
  const bool is_any_overload = resolved.overload.empty();
  if (resolved.overload == "default") resolved.overload.clear();
  std::vector<analysis::Implementation> found;
  for (const Operator& op : model_->overloads(resolved.space, resolved.base)) {
    // The marks of a mere signature need not be the operator's.
    if (op.origin() == registration::Origin::Signature) return {};
    if (!is_any_overload && op.name.overload != resolved.overload) continue;
    for (const Binding* binding : op.bindings) read_facts_(binding->unit);
    found.push_back(implementation_of(op));
  }
  return found;
}

std::vector<const semantic::Function*> Linker::exported(FileId file,
                                                        std::string_view dotted_name) const {
  const std::size_t dot = dotted_name.rfind('.');
  const std::string name(dotted_name.substr(dot + 1));
  static_cast<void>(account_.get(name));
  const auto named = exports_.find(name);
  if (dot == std::string_view::npos || named == exports_.end()) return {};
  const std::string_view path = dotted_name.substr(0, dot);
  const std::string_view module = path.substr(path.rfind('.') + 1);

  std::vector<const semantic::Function*> found;
  for (const Named<registration::Export>* offered : named->second) {
    const Namespace& space = offered->name.space;
    // A module that the build names is taken to be the one that its sub-project imports.
    const bool is_meant = space.kind == Namespace::Kind::Literal
                              ? space.name == module
                              : !dotted_name.starts_with("torch.") &&
                                    model_->sub_project(offered->unit) == model_->sub_project(file);
    if (!is_meant) continue;
    read_facts_(offered->unit);
    found.insert(found.end(), (*offered)->functions.begin(), (*offered)->functions.end());
  }
  return found;
}

}  // namespace schemacheck::project

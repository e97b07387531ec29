#include "semantic/python/module.hpp"

#include "semantic/python/function.hpp"
#include "semantic/python/modules.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

/// Whether the code at `offset`, which lies in `owner`, runs in a scope that `owner` opens.
bool opens_scope_at(Syntax owner, std::uint32_t offset) {
  if (owner.is(Kind::Comprehension)) return !holds(owner.generators()[0].iterable().span(), offset);
  return is_any(owner, {Kind::Def, Kind::Class, Kind::Lambda}) &&
         holds(owner.body().span(), offset);
}

}  // namespace

Module::Module(const Modules& modules, FileId file)
    : modules_(modules),
      file_(file),
      tree_(modules.snapshot().text(file)),
      globals_(tree_.root(), nullptr),
      functions_(modules.snapshot().clock(), [this](std::size_t id) {
        return std::make_unique<const Function>(modules_, *this,
                                                tree_.node(static_cast<std::uint32_t>(id)));
      }) {}

const Scope& Module::scope_around(Syntax node) const {
  const std::uint32_t offset = node.span().begin;
  const Scope* scope = &globals_;
  for (Syntax outer = tree_.root(); outer && outer != node; outer = outer.child_at(offset)) {
    if (opens_scope_at(outer, offset)) scope = &inner_scope(outer, *scope);
  }
  return *scope;
}

const Scope& Module::scope_of(Syntax owner) const {
  return inner_scope(owner, scope_around(owner));
}

const Scope& Module::inner_scope(Syntax owner, const Scope& parent) const {
  const std::scoped_lock lock(mutex_);
  return scopes_.try_emplace(owner.id(), owner, &parent).first->second;
}

const Function& Module::function(Syntax definition) const {
  return *functions_.get(definition.id());
}

}  // namespace schemacheck::semantic::python

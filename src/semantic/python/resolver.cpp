#include "semantic/python/resolver.hpp"

#include <algorithm>

#include "semantic/python/import_paths.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

using Is = Symbol::Is;

constexpr std::string_view builtin_names =
    " Ellipsis Exception NotImplemented abs all any bool bytearray bytes callable classmethod "
    "complex"
    " dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr "
    "hash id"
    " int isinstance issubclass iter len list locals map max min next object open pow print "
    "property"
    " range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars"
    " zip __import__ ";

Symbols at_node(Is is, const Module& module, Syntax node) {
  return {{.is = is, .module = &module, .node = node}};
}

Symbols external(std::string dotted) { return {{.is = Is::External, .dotted = std::move(dotted)}}; }

std::string dotted_path(Syntax path) {
  std::string dotted;
  for (const Syntax name : path.children())
    dotted.append(dotted.empty() ? "" : ".").append(name.text());
  return dotted;
}

/// A function sees an outer variable as it is left, or as it was when the function was defined.
std::vector<const Assignment*> visible_assignments(const Scope& from, const Scope& home,
                                                   std::string_view name, std::uint32_t offset) {
  std::vector<const Assignment*> found = home.reaching(name, offset);
  bool runs_later = false;
  for (const Scope* scope = &from; scope != &home; scope = scope->parent()) {
    runs_later = runs_later || is_any(scope->owner(), {Kind::Def, Kind::Lambda});
  }
  if (!runs_later) return found;
  for (const Assignment* last : home.reaching(name, home.owner().span().end)) {
    if (std::ranges::find(found, last) == found.end()) found.push_back(last);
  }
  return found;
}

}  // namespace

template <typename Answer>
Symbols Resolver::once(Question question, const Answer& answer) {
  if (++steps_ > max_steps || open_.size() > max_chain) return {Symbol()};
  if (std::ranges::find(open_, question) != open_.end()) return {};
  open_.push_back(question);
  Symbols found = answer();
  open_.pop_back();
  return found;
}

Symbols Resolver::expression(const Module& module, Syntax node) {
  return once({node.identity(), {}}, [&]() -> Symbols {
    Symbols found;
    switch (node.kind()) {
      case Kind::Name: return name(module, node.text(), node);
      case Kind::Attribute: return members(expression(module, node[0]), node[1].text());
      case Kind::Walrus: return expression(module, node[1]);
      case Kind::Call: return call(module, node);
      case Kind::Conditional:
        found = expression(module, node[0]);
        merge(found, expression(module, node[2]));
        return found;
      case Kind::Absent:
      case Kind::Error: return {Symbol()};
      default: return at_node(Is::Value, module, node);
    }
  });
}

Symbols Resolver::name(const Module& module, std::string_view name, Syntax place) {
  const Scope& from = module.scope_around(place);
  const Scope* home = &from.home_of(name);
  auto assignments = visible_assignments(from, *home, name, place.span().begin);
  if (assignments.empty() && home->owner().is(Kind::Class)) {
    home = &module.globals();
    assignments = visible_assignments(from, *home, name, place.span().begin);
  }
  if (!assignments.empty()) return assigned(module, *home, assignments);
  if (home->parent() != nullptr) return {Symbol()};
  Symbols found = starred(module, name);
  return found.empty() ? unbound(module, name) : found;
}

Symbols Resolver::assigned(const Module& module, const Scope& scope,
                           std::span<const Assignment* const> assignments) {
  Symbols all;
  if (assignments.size() > max_reaching) return {Symbol()};
  for (const Assignment* assignment : assignments) {
    Symbols found = assigned(module, *assignment);
    for (Symbol& symbol : found) {
      if (symbol.module != &module || !symbol.name.empty() || !symbol.dotted.empty()) continue;
      symbol.name = assignment->name;
      symbol.is_global = scope.parent() == nullptr;
    }
    merge(all, std::move(found));
  }
  return all;
}

Symbols Resolver::assigned(const Module& module, const Assignment& assignment) {
  const Syntax node = assignment.node;
  switch (assignment.form) {
    case Assignment::Form::Value: return expression(module, node);
    case Assignment::Form::Import: return imported(module, assignment.statement, node);
    case Assignment::Form::Definition:
      return at_node(node.is(Kind::Def) ? Is::Function : Is::Class, module, node);
    case Assignment::Form::Parameter: return at_node(Is::Parameter, module, node);
    case Assignment::Form::Other: break;
  }
  return at_node(Is::Variable, module, node);
}

Symbols Resolver::imported(const Module& module, Syntax statement, Syntax alias) {
  const auto [path, local] = alias.parts<2>();
  if (statement.is(Kind::Import)) {
    return {modules_.find_module(module.file(), 0,
                                 local ? dotted_path(path) : std::string(path[0].text()))};
  }
  Symbol source =
      modules_.find_module(module.file(), statement[0].level(), dotted_path(statement[0]));
  return path.size() == 0 ? Symbols{std::move(source)} : member(source, path[0].text());
}

/// Nothing if the module does not bind it.
Symbols Resolver::global(FileId file, std::string_view name) {
  if (!modules_.mentions(file, name) && !modules_.mentions(file, "import *")) return {};
  const Module& module = modules_.module(file);
  return once({&module, name}, [&] {
    const auto assignments = module.globals().reaching(name, module.tree().root().span().end);
    return assignments.empty() ? starred(module, name)
                               : assigned(module, module.globals(), assignments);
  });
}

/// What the last `from x import *` of a file of the tree gives, if any does.
Symbols Resolver::starred(const Module& module, std::string_view name) {
  const std::span<const Syntax> statements = module.globals().star_imports();
  for (auto statement = statements.rbegin(); statement != statements.rend(); ++statement) {
    if (++steps_ > max_steps) return {Symbol()};
    const Symbol source = imported(module, *statement, statement->back()).front();
    if (!source.file || (name.starts_with('_') && !modules_.mentions(*source.file, "__all__")))
      continue;
    if (Symbols found = global(*source.file, name); !found.empty()) return found;
  }
  return {};
}

Symbols Resolver::unbound(const Module& module, std::string_view name) {
  if (is_listed(name, builtin_names) || name.ends_with("Error"))
    return external("builtins." + std::string(name));
  Symbols sources;
  for (const Syntax statement :
       name == "torch" ? std::span<const Syntax>() : module.globals().star_imports()) {
    if (++steps_ > max_steps) return {Symbol()};
    Symbols source = imported(module, statement, statement.back());
    if (source.front().is == Is::External) merge(sources, std::move(source));
  }
  if (sources.empty()) return external(std::string(name));
  return sources.size() == 1 ? members(sources, name) : Symbols{Symbol()};
}

Symbols Resolver::members(const Symbols& owners, std::string_view name) {
  Symbols found;
  for (const Symbol& owner : owners) {
    if (!owner.node.is(Kind::None)) merge(found, member(owner, name));
  }
  return found;
}

Symbols Resolver::member(const Symbol& owner, std::string_view name) {
  Symbols found;
  if (owner.is == Is::Unknown) return {owner};
  if (owner.is == Is::Module) {
    if (owner.file) found = global(*owner.file, name);
    return found.empty() ? Symbols{modules_.paths().submodule(owner, name)} : found;
  }
  if (owner.is == Is::Class && owner.dotted.empty()) found = class_member(owner, name);
  if (owner.is == Is::Parameter && owner.dotted.empty()) found = instance_member(owner, name);
  if (!found.empty()) return found;
  Symbol attribute = owner;
  attribute.dotted.append(attribute.dotted.empty() ? "" : ".").append(name);
  return {std::move(attribute)};
}

/// Nothing if neither the class nor a base of it in the tree has it.
Symbols Resolver::class_member(const Symbol& owner, std::string_view name) {
  const Scope& scope = owner.module->scope_of(owner.node);
  return once({&scope, name}, [&]() -> Symbols {
    const auto assignments = scope.reaching(name, owner.node.span().end);
    if (!assignments.empty()) return assigned(*owner.module, scope, assignments);
    for (const Syntax written : owner.node[1].children()) {
      const Symbol base = only_symbol(expression(*owner.module, written));
      if (base.is != Is::Class || !base.dotted.empty()) continue;
      if (Symbols found = class_member(base, name); !found.empty()) return found;
    }
    return {};
  });
}

/// `self.name`, if the methods of the class only ever give it one thing from outside them.
Symbols Resolver::instance_member(const Symbol& self, std::string_view name) {
  const Module& module = *self.module;
  const Scope& scope = module.scope_around(self.node);
  const Syntax method = body_of(scope.owner()).child_at(self.node.span().begin);
  if (!scope.owner().is(Kind::Class) || !method.is(Kind::Def) ||
      parameters_of(method)[0] != self.node || is_staticmethod(method)) {
    return {};
  }
  const std::vector<Syntax> values = scope.attribute_values(name);
  if (values.size() > max_reaching) return {};
  Symbols found;
  for (const Syntax value : values) merge(found, expression(module, value));
  const Symbol only = only_symbol(std::move(found));
  const bool is_fixed = only.is != Is::Unknown && (only.is < Is::Function || only.is_global);
  return is_fixed ? Symbols{only} : Symbols();
}

}  // namespace schemacheck::semantic::python

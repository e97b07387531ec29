#include "semantic/python/resolver.hpp"

#include <algorithm>

#include "semantic/python/import_paths.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

using Is = Symbol::Is;

Symbols at_node(Is is, const Module& module, Syntax node) {
  return {{.is = is, .module = &module, .node = node}};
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
      case Kind::Attribute: return members(expression(module, node.value()), node.name().text());
      case Kind::Walrus: return expression(module, node.value());
      case Kind::Call: return call(module, node);
      case Kind::Conditional:
        found = expression(module, node.value());
        merge(found, expression(module, node.otherwise()));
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
  const Module* const binder =
      module.globals().star_imports().empty() ? nullptr : modules_.binder(module.file(), name);
  Symbols found = binder != &module ? global(binder, name) : Symbols();
  return found.empty() ? Symbols{modules_.unbound(module, name)} : found;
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
    case Assignment::Form::Import:
      if (assignment.statement.is(Kind::Import)) return {modules_.imported(module, node)};
      return member(modules_.imported(module, assignment.statement), node.path().back().text());
    case Assignment::Form::Definition:
      return at_node(node.is(Kind::Def) ? Is::Function : Is::Class, module, node);
    case Assignment::Form::Parameter: return at_node(Is::Parameter, module, node);
    case Assignment::Form::Other: break;
  }
  return at_node(Is::Variable, module, node);
}

/// As the module leaves it. Nothing if there is no module.
Symbols Resolver::global(const Module* binder, std::string_view name) {
  if (binder == nullptr) return {};
  return once({binder, name}, [&] {
    const Scope& globals = binder->globals();
    return assigned(*binder, globals, globals.reaching(name, globals.owner().span().end));
  });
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
    if (owner.file) found = global(modules_.binder(*owner.file, name), name);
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
    for (const Syntax written : owner.node.bases()) {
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
  const Syntax method = scope.owner().body().child_at(self.node.span().begin);
  if (!scope.owner().is(Kind::Class) || !method.is(Kind::Def) ||
      method.parameters()[0] != self.node || is_staticmethod(method)) {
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

/// Follows `getattr`, `import_module`, and a function that only fetches something from outside.
Symbols Resolver::call(const Module& module, Syntax node) {
  const Symbol value{.is = Symbol::Is::Value, .module = &module, .node = node};
  if (!is_lookup(node) && !node.callee().is_name("getattr")) return {value};
  const Symbol callee = only_symbol(expression(module, node.callee()));
  if (callee.is_external("builtins.getattr")) {
    if (const auto attribute = constant_text(module, node.argument(1))) {
      Symbols found = members(expression(module, node.argument(0)), *attribute);
      if (node.argument(2)) merge(found, expression(module, node.argument(2)));
      return found;
    }
  } else if (callee.is_external("importlib.import_module") && node.size() == 2) {
    if (const auto dotted = constant_text(module, node.argument(0)))
      return {modules_.paths().find(module.file(), 0, *dotted)};
  } else if (callee.is == Symbol::Is::Function && callee.dotted.empty()) {
    const Symbol result = fetched(callee, node);
    if (result.is == Symbol::Is::External || result.is == Symbol::Is::Module) return {result};
  }
  return {value};
}

/// What a function returns for a call whose arguments are strings.
Symbol Resolver::fetched(const Symbol& function, Syntax call) {
  constexpr std::size_t longest_function = 4096;
  if (function.node.span().size() > longest_function) return {};
  const std::size_t outer = arguments_.size();
  for (const Syntax argument : call.arguments()) {
    arguments_.emplace_back(function.node.parameters()[arguments_.size() - outer], argument);
  }
  Symbols found;
  for (const Syntax value : returned_values(function.node)) {
    merge(found, through_forwarder(only_symbol(expression(*function.module, value))));
  }
  arguments_.resize(outer);
  return only_symbol(std::move(found));
}

/// For `lambda *args, **kwargs: f(*args, **kwargs)` or such a `def`, what `f` is.
Symbols Resolver::through_forwarder(const Symbol& function) {
  if (!is_any(function.node, {Kind::Def, Kind::Lambda}) || !function.dotted.empty())
    return {function};
  const std::vector<Syntax> values = returned_values(function.node);
  if (values.size() != 1 || !is_forwarding(values.front(), function.node.parameters()[0]))
    return {function};
  return expression(*function.module, values.front().callee());
}

/// Of a literal, an f-string or a sum, whose parts may be variables with one value.
std::optional<std::string> Resolver::constant_text(const Module& module, Syntax node) {
  constexpr std::size_t longest_text = 1024;
  const Symbol symbol = only_symbol(expression(module, node));
  if (!symbol.dotted.empty() || !symbol.node || symbol.is == Is::Variable) return std::nullopt;
  const auto given = std::ranges::find(arguments_, symbol.node, &std::pair<Syntax, Syntax>::first);
  const Syntax value = given == arguments_.end() ? symbol.node : given->second;
  if (const auto plain = syntax::python::plain_string(value)) return std::string(*plain);
  const bool is_sum = value.is(Kind::Binary) && value.op() == syntax::python::Op::Add;
  if (value != symbol.node || (!is_sum && !value.is(Kind::String))) return std::nullopt;
  std::string text;
  for (const Syntax part : value.children()) {
    std::optional<std::string> more;
    if (is_sum || is_plain_field(part)) {
      // The variable may be part of its own value.
      if (++nested_texts_ < max_chain)
        more = constant_text(*symbol.module, is_sum ? part : part.value());
    } else if (const auto own =
                   part.is(Kind::Text) ? text_value(part, module.file()) : std::nullopt) {
      more = own->text();
    }
    if (!more || text.append(*more).size() > longest_text) return std::nullopt;
  }
  return text;
}

}  // namespace schemacheck::semantic::python

#include "registration/python/evaluator/relevance.hpp"

#include <algorithm>

#include "registration/python/evaluator/words.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

bool holds_schema(Syntax decorator) {
  const auto is_schema = [](Syntax argument) {
    return argument.is(Kind::String) && contains(argument.text(), "->");
  };
  return decorator.is(Kind::Call) &&
         (is_schema(decorator.argument(0)) || is_schema(decorator.argument(1)));
}

/// A call with `mutates_args` of something that is not the project's own.
bool is_like_custom_op(Syntax call, const Variables& scope) {
  const auto is_keyword = [](Syntax argument) {
    return argument.is(Kind::Keyword) && argument.name().is_name("mutates_args");
  };
  return std::ranges::any_of(call.arguments(), is_keyword) &&
         !is<Closure, Lazy, Union>(scope.visible(call.callee().text()));
}

/// Whether a dotted name starts with a global or an import, as one from another file must.
bool may_be_imported(Syntax dotted, const Module& module) {
  const Syntax root = root_of(dotted);
  if (!root.is(Kind::Name)) return false;
  const Scope& home = module.scope_around(root).home_of(root.text());
  return home.parent() == nullptr ||
         std::ranges::count(home.find(root.text()), Assignment::Form::Import, &Assignment::form) >
             0;
}

}  // namespace

Relevance::Relevance(const Names& imported, const models::Wrappers& wrappers)
    : imported_(imported), words_(registering_words(wrappers)) {
  for (const Word name : imported) words_.insert(name);
}

/// `name` is the last part of `whole`. A word may be as plain as `kernel` or `custom_op`, and a
/// local variable or a field of that name is something else.
bool Relevance::of_spelling(Syntax name, Syntax whole, const Variables& scope) const {
  if (!words_.contains(name) || is_common_word(name.text())) return false;
  const bool is_method = name != whole && !imported_.contains(word_of(name.text()));
  return is_method || may_be_imported(whole, *scope.module);
}

bool Relevance::of(Value value) {
  if (const auto* lazy = as<Lazy>(value)) return lazy->may_register;
  if (const auto* external = as<External>(value)) return of_word(last_name(external->name));
  if (!is<Closure, Partial, Class, Instance, Method, Union, Items, Dict>(value)) {
    return is<LibraryObject>(value);
  }
  // The entry also ends cycles.
  const auto [entry, is_new] = known_.try_emplace(value, false);
  if (!is_new) return entry->second;
  const Override deeper(nesting_, nesting_ + 1);
  const bool may_register = nesting_ <= max_nesting && compute(value);
  return known_[value] = may_register;
}

bool Relevance::compute(Value value) {
  const auto registers = [&](Value part) { return of(part); };
  const auto second_registers = [&](const auto& entry) { return of(entry.second); };
  if (const auto* closure = as<Closure>(value)) {
    return of(closure->node.body(), *closure->scope, closure->owner) ||
           std::ranges::any_of(closure->defaults, registers);
  }
  if (const auto* partial = as<Partial>(value)) {
    return of(partial->callee) ||
           std::ranges::any_of(partial->arguments.positional, registers, &Argument::value);
  }
  if (const auto* type = as<Class>(value)) {
    return std::ranges::any_of(type->bases, registers) ||
           of(type->members->owner.body(), *type->members);
  }
  if (const auto* instance = as<Instance>(value)) return of(instance->type);
  if (const auto* method = as<Method>(value)) return of_word(method->name);
  if (const auto* dict = as<Dict>(value))
    return std::ranges::any_of(dict->entries, second_registers);
  if (const auto* items = as<Items>(value)) return std::ranges::any_of(items->values, registers);
  return std::ranges::any_of(as<Union>(value)->values, registers);
}

bool Relevance::of_member(Value type, std::string_view name) {
  const auto* own = as<Class>(type);
  if (own == nullptr) return false;
  if (const Value member = own->members->own(name)) return of(member);
  return std::ranges::any_of(own->bases, [&](Value base) { return of(base); });
}

bool Relevance::of(Syntax code, const Variables& scope, Value owner) {
  const Override deeper(nesting_, nesting_ + 1);
  if (nesting_ > 2 * max_nesting || ++visits_ > max_visits) return false;
  switch (code.kind()) {
    case Kind::Name:
      return of_spelling(code, code, scope) || of(scope.visible(code.text(), code.hash()));
    case Kind::Attribute:
      return of_spelling(code.name(), code, scope) || of(code.value(), scope, owner) ||
             ((code.value().is_name("self") || code.value().is_name("cls")) &&
              of_member(owner, code.name().text()));
    case Kind::Keyword: return of(code.value(), scope, owner);
    // A type hint runs nothing.
    case Kind::Parameter: return of(code.default_value(), scope, owner);
    case Kind::Annotated: return of(code.value(), scope, owner);
    case Kind::Call:
      if (is_common_word(last_name(code.callee())) || is_like_custom_op(code, scope)) return true;
      break;
    case Kind::Def:
      return std::ranges::any_of(
                 code.decorators(),
                 [&](Syntax one) { return holds_schema(one) || of(one, scope, owner); }) ||
             of(code.parameter_list(), scope, owner) || of(code.body(), scope, owner);
    default: break;
  }
  const syntax::python::Nodes parts = code.children();
  return std::any_of(parts.begin(), parts.end(),
                     [&](Syntax part) { return of(part, scope, owner); });
}

}  // namespace schemacheck::registration::python::evaluator

#include "semantic/cpp/symbols.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "semantic/cpp/declared_function.hpp"
#include "semantic/cpp/linker.hpp"
#include "syntax/cpp/variable.hpp"

namespace schemacheck::semantic::cpp {
namespace {

std::uint64_t key_of(const Declaration& declaration) {
  return std::uint64_t{declaration.file} << 32U | declaration.index;
}

bool inherits_constructors(const Declaration* member) {
  if (!member->is(DeclarationKind::Alias)) return false;
  const Path parts = syntax::cpp::name_of_type(member->head.type).parts;
  return parts.size() > 1 && parts.back() == member->name &&
         parts[parts.size() - 2] == member->name;
}

class DeclaredClass final : public Class {
 public:
  DeclaredClass(const Symbols& symbols, const Declaration& declaration)
      : symbols_(symbols), declaration_(declaration), scope_(declaration.scope) {
    scope_.push_back(declaration.name);
  }

  [[nodiscard]] std::string_view name() const override { return declaration_.name; }

  [[nodiscard]] bool is_union() const override { return declaration_.head.is_union; }

  [[nodiscard]] std::vector<Field> fields() const override {
    std::vector<Field> fields;
    for (const Declaration* member : declaration_.members) {
      if (!member->is(DeclarationKind::Variable)) continue;
      for (const syntax::cpp::Variable& variable : syntax::cpp::read_variables(member->head.type)) {
        fields.push_back(
            {variable.name->text, variable.name->where(), variable.type, variable.value});
      }
    }
    return fields;
  }

  [[nodiscard]] std::vector<Field> types() const override {
    std::vector<Field> types;
    for (const Declaration* member : declaration_.members) {
      const syntax::cpp::Head& head = member->head;
      if (member->is(DeclarationKind::Class)) types.push_back({member->name, head.where, {}, {}});
      // `using Base::name;` may name a function.
      const bool is_type = member->is(DeclarationKind::Alias) && !head.type.empty() &&
                           (head.type.back().text != member->name || head.type[0].is("typename"));
      if (is_type && !head.is_template) types.push_back({member->name, head.where, head.type, {}});
    }
    return types;
  }

  [[nodiscard]] const Class* outer() const override {
    return declaration_.parent != nullptr ? symbols_.type(*declaration_.parent) : nullptr;
  }

  [[nodiscard]] std::vector<const Class*> bases() const override {
    std::vector<const Class*> bases;
    for (const LookupResult& base : Resolver(symbols_.files()).bases(declaration_)) {
      for (const Declaration* one : base.found) {
        if (one->is(DeclarationKind::Class)) bases.push_back(symbols_.type(*one));
      }
    }
    return bases;
  }

  [[nodiscard]] std::vector<std::string> external_bases() const override {
    std::vector<std::string> names;
    for (const LookupResult& base : Resolver(symbols_.files()).bases(declaration_)) {
      if (base.found.empty()) names.push_back(base.external.text());
    }
    return names;
  }

  [[nodiscard]] Template own_template() const override { return template_of(declaration_); }

  [[nodiscard]] std::vector<std::string_view> method_names() const override {
    std::vector<std::string_view> names;
    for (const Declaration* member : declaration_.members) {
      if (member->is(DeclarationKind::Function) && member->name != name())
        names.push_back(member->name);
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
  }

  [[nodiscard]] std::vector<const Function*> methods(std::string_view name) const override {
    return symbols_.defined(declaration_.file,
                            Resolver(symbols_.files()).members(declaration_, name));
  }

  [[nodiscard]] std::vector<const Function*> constructors() const override {
    std::vector<const Function*> all = methods(name());
    if (std::ranges::none_of(declaration_.members, inherits_constructors)) return all;
    for (const Class* base : bases())
      std::ranges::copy(base->methods(base->name()), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] Found look_up(const Name& name) const override {
    return symbols_.look_up({.file = declaration_.file,
                             .scope = scope_,
                             .template_parameters = declaration_.head.template_parameters,
                             .owner = &declaration_},
                            name);
  }

 private:
  const Symbols& symbols_;
  const Declaration& declaration_;
  Path scope_;
};

class DeclaredConstant final : public Constant {
 public:
  DeclaredConstant(const Symbols& symbols, const Declaration& declaration)
      : symbols_(symbols), declaration_(declaration) {
    qualified_name = declaration.qualified_name();
    type = declaration.head.type;
    initialiser = declaration.head.initialisers;
    is_enumerator = declaration.head.is_enumeration;
    value = declaration.value;
  }

  [[nodiscard]] Found look_up(const Name& name) const override {
    return symbols_.look_up(context_in(declaration_), name);
  }

 private:
  const Symbols& symbols_;
  const Declaration& declaration_;
};

}  // namespace

Symbols::Symbols(const Files& files)
    : files_(files),
      stubs_(files),
      functions_(files.snapshot().clock(),
                 [this](Key key) -> std::unique_ptr<Function> {
                   const Declaration* found = declaration_at(key);
                   return found != nullptr ? make_function(*this, *found) : nullptr;
                 }),
      classes_(files.snapshot().clock(),
               [this](Key key) -> std::unique_ptr<Class> {
                 const Declaration* found = declaration_at(key);
                 return found != nullptr ? std::make_unique<DeclaredClass>(*this, *found) : nullptr;
               }),
      constants_(files.snapshot().clock(), [this](Key key) -> std::unique_ptr<Constant> {
        const Declaration* found = declaration_at(key);
        return found != nullptr ? std::make_unique<DeclaredConstant>(*this, *found) : nullptr;
      }) {}

/// Null once the file has lost that many declarations.
const Declaration* Symbols::declaration_at(Key key) const {
  const auto& all = files_.outline(static_cast<FileId>(key >> 32U)).declarations;
  const auto index = static_cast<std::uint32_t>(key);
  return index < all.size() ? &all[index] : nullptr;
}

const Function* Symbols::function(const Declaration& declaration) const {
  return functions_.get(key_of(declaration)).get();
}

const Class* Symbols::type(const Declaration& declaration) const {
  return classes_.get(key_of(declaration)).get();
}

std::vector<const Function*> Symbols::defined(FileId file, Declarations declarations) const {
  std::erase_if(declarations,
                [](const Declaration* one) { return !one->is(DeclarationKind::Function); });
  const Linked linked = link(files_, file, declarations);
  std::erase_if(declarations, [](const Declaration* one) { return !one->is_definition; });
  std::vector<const Function*> functions;
  for (const Declarations* some :
       {&std::as_const(declarations), &linked.definitions, &linked.undefined}) {
    for (const Declaration* one : *some) functions.push_back(function(*one));
  }
  return functions;
}

std::vector<const Function*> Symbols::definitions_of(FileId from, const Name& name) const {
  return defined(from, find_definitions(files_, from, name));
}

Found Symbols::look_up(Context context, const Name& name) const {
  if (const auto registered = stubs_.of(context.file, name.parts.empty() ? "" : name.parts.back());
      !registered.empty()) {
    Found stub{.is_stub = true};
    for (const auto& [file, functions] : registered) {
      for (const Function* one : defined(file, functions)) {
        if (std::ranges::count(stub.functions, one) == 0) stub.functions.push_back(one);
      }
    }
    return stub;
  }
  context.is_lenient = true;
  LookupResult lookup = Resolver(files_).resolve(context, name, Resolver::Wanted::Anything);
  const Path& external = lookup.external.parts;
  const bool may_be_own = external.size() == 1 ||
                          (!external.empty() && std::ranges::count(context.scope, external[0]) > 0);
  if (may_be_own) lookup.found = find_elsewhere(files_, context, lookup.external);
  Found found{defined(context.file, lookup.found)};
  for (const bool is_specialisation : {false, true}) {
    for (const Declaration* one : lookup.found) {
      if (one->is(DeclarationKind::Class) && one->head.is_specialisation == is_specialisation) {
        found.classes.push_back(type(*one));
      }
    }
  }
  for (const Declaration* one : lookup.found) {
    if (one->is(DeclarationKind::Constant))
      found.constants.push_back(constants_.get(key_of(*one)).get());
  }
  if (lookup.found.empty() && !external.empty()) {
    found.external = lookup.external.text();
    found.external_names = Resolver(files_).full_names(context, lookup.external);
  }
  return found;
}

}  // namespace schemacheck::semantic::cpp

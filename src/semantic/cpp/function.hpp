#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantic/function.hpp"
#include "syntax/cpp/head.hpp"
#include "syntax/cpp/token.hpp"

/// The functions and classes of a C++ project. Any thread may use them, and so may a
/// `support::Derived` value, which may keep the pointers.
namespace schemacheck::semantic::cpp {

using syntax::cpp::Name;
using syntax::cpp::TemplateParameter;
using syntax::cpp::Token;
using syntax::cpp::Tokens;

class Class;
class Constant;
class Function;

/// What a name stands for, behind any type aliases and `using` declarations.
struct Found {
  /// Its overloads, specialisations and `#if` arms. A declaration is there only if no definition
  /// of it is found.
  std::vector<const Function*> functions{};
  /// The name is that of a dispatch stub, and `functions` are those registered for it.
  bool is_stub = false;
  /// A class with its specialisations, the primary template first.
  std::vector<const Class*> classes{};
  /// One for each `#if` arm, and for each specialisation of the class that it is a member of.
  std::vector<const Constant*> constants{};
  /// If the project has none of those: the name behind the aliases, such as `at::Tensor`. Empty for
  /// a template parameter, and past a limit.
  std::string external{};
  /// The full names that `external` may have, by the namespaces around it and `using namespace`.
  /// The first is `external` itself.
  std::vector<std::string> external_names{};
};

/// An enumerator, or a `const` or `constexpr` variable of a namespace or `static` in a class.
class Constant {
 public:
  virtual ~Constant() = default;

  /// What a name in the initialiser means.
  [[nodiscard]] virtual Found look_up(const Name& name) const = 0;

  std::string qualified_name;
  Tokens type;         // with its specifiers; empty for an enumerator
  Tokens initialiser;  // after the `=`, or a list with its braces; an enumerator may have none
  bool is_enumerator = false;
  std::optional<std::int64_t> value;  // of an enumerator that has a literal, or counts on from one
};

/// What a function's or a class's own `template <...>` says.
struct Template {
  std::vector<TemplateParameter> parameters{};
  std::vector<Tokens> arguments{};  // that a specialisation writes after its name
};

struct Field {
  std::string_view name;
  Location where;
  Tokens type;
  Tokens initialiser;  // after the `=`, or a list with its braces
};

class Class {
 public:
  virtual ~Class() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual bool is_union() const = 0;
  /// Its own data members that are not static, in order.
  [[nodiscard]] virtual std::vector<Field> fields() const = 0;
  /// Its own type aliases that are no templates, and its classes, which have no `type`.
  [[nodiscard]] virtual std::vector<Field> types() const = 0;
  /// The class that it is declared in, or null.
  [[nodiscard]] virtual const Class* outer() const = 0;
  /// The direct ones that are in the project.
  [[nodiscard]] virtual std::vector<const Class*> bases() const = 0;
  /// The names of the other direct ones, behind any aliases. That of a template parameter is empty.
  [[nodiscard]] virtual std::vector<std::string> external_bases() const = 0;
  [[nodiscard]] virtual Template own_template() const = 0;
  /// Its own, each name once, without constructors. An operator is named as in `operator+=`, each
  /// conversion `operator cast`, and the destructor `~`.
  [[nodiscard]] virtual std::vector<std::string_view> method_names() const = 0;
  /// Its own or else its bases', also if they are defined outside the class.
  [[nodiscard]] virtual std::vector<const Function*> methods(std::string_view name) const = 0;
  /// With those that `using Base::Base` inherits.
  [[nodiscard]] virtual std::vector<const Function*> constructors() const = 0;
  /// What a name means inside the class, such as a field's type.
  [[nodiscard]] virtual Found look_up(const Name& name) const = 0;
};

/// A constructor, and a method that is not static, has `this` as its first parameter.
class Function : public semantic::Function {
 public:
  /// From `{` to `}`, or for a constructor from the `:` of its initialisers. Macros are expanded,
  /// and one that is not found stays a call. The tokens of each `#if` arm balance their
  /// brackets: where they would not, only the first arm is kept, without edges. Empty for a
  /// declaration, and if a macro passes a limit.
  [[nodiscard]] virtual std::optional<syntax::cpp::Expansion> body_tokens() const = 0;

  /// Its own in order, and then those of the classes around it. An unnamed one is empty.
  [[nodiscard]] virtual std::span<const std::string_view> template_parameters() const = 0;
  /// Its parameters are the first of those, with the defaults of all its declarations.
  [[nodiscard]] virtual const Template& own_template() const = 0;
  /// One for each of `parameters`, from all its declarations; no tokens where there is no default.
  [[nodiscard]] virtual std::span<const Tokens> default_arguments() const = 0;
  /// One for each of `parameters`, as written; no tokens for `this`.
  [[nodiscard]] virtual std::span<const Tokens> parameter_types() const = 0;
  /// Null unless it is a member of a class of the project.
  [[nodiscard]] virtual const Class* owner() const = 0;
  /// What a name that the body does not declare means in it, after its `using namespace`s.
  [[nodiscard]] virtual Found look_up(const Name& name, std::span<const Name> usings) const = 0;
  [[nodiscard]] Found look_up(const Name& wanted) const { return look_up(wanted, {}); }
  /// The definitions of the methods with that name, in any class that its file sees.
  [[nodiscard]] virtual std::vector<const Function*> any_methods(std::string_view name) const = 0;
  /// The closest definitions of free functions with that name in other files, in any namespace.
  [[nodiscard]] virtual std::vector<const Function*> defined_elsewhere(
      std::string_view name) const = 0;

  bool is_constructor = false;
  bool is_global = false;  // `__global__`
  bool is_device = false;  // `__device__`
};

}  // namespace schemacheck::semantic::cpp

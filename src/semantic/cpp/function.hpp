#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantic/function.hpp"
#include "syntax/cpp/name.hpp"
#include "syntax/cpp/token.hpp"

/// The functions and classes of a C++ project. Any thread may use them, and so may a
/// `support::Derived` value, which may keep the pointers.
namespace schemacheck::semantic::cpp {

using syntax::cpp::Name;
using syntax::cpp::Token;
using syntax::cpp::Tokens;

class Class;
class Function;

/// What a name stands for, behind any type aliases and `using` declarations.
struct Found {
  /// Its overloads, specialisations and `#if` arms. A declaration is there only if no definition
  /// of it is found.
  std::vector<const Function*> functions{};
  /// A class with its specialisations, the primary template first.
  std::vector<const Class*> classes{};
  /// If the project has neither: the name behind the aliases, such as `at::Tensor`. Empty for a
  /// template parameter, and past a limit.
  std::string external{};
};

struct Field {
  std::string_view name;
  Location where;
  Tokens type;
};

class Class {
 public:
  virtual ~Class() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Its own data members that are not static, in order.
  [[nodiscard]] virtual std::vector<Field> fields() const = 0;
  /// The direct ones that are in the project.
  [[nodiscard]] virtual std::vector<const Class*> bases() const = 0;
  /// Its own, each name once, without constructors. The call operator is `operator()`.
  [[nodiscard]] virtual std::vector<std::string_view> method_names() const = 0;
  /// Its own or else its bases', also if they are defined outside the class.
  [[nodiscard]] virtual std::vector<const Function*> methods(std::string_view name) const = 0;
  [[nodiscard]] std::vector<const Function*> constructors() const { return methods(name()); }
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
  /// Null unless it is a member of a class of the project.
  [[nodiscard]] virtual const Class* owner() const = 0;
  /// What a name that the body does not declare means in it.
  [[nodiscard]] virtual Found look_up(const Name& name) const = 0;
  /// The definitions of the methods with that name, in any class that its file sees.
  [[nodiscard]] virtual std::vector<const Function*> any_methods(std::string_view name) const = 0;

  bool is_constructor = false;
};

}  // namespace schemacheck::semantic::cpp

#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/node.hpp"
#include "semantic/function.hpp"
#include "semantic/operator_name.hpp"
#include "support/derived.hpp"

namespace schemacheck::ir {

class Body;
using Functions = std::vector<const semantic::Function*>;
/// A variable, with scopes resolved. A lambda's variables are among those of its function.
using Slot = std::uint32_t;

struct Parameter {
  enum class Passing : std::uint8_t { Value, Reference, ConstReference };

  Slot slot = 0;
  std::string_view name{};
  semantic::Parameter::Kind kind = semantic::Parameter::Kind::PositionalOnly;
  Passing passing = Passing::Value;
  Conversion conversion = Conversion::None;
  bool is_const = false;    // it points or refers to `const`
  bool is_mutable = false;  // it points or refers to a type with no `const` anywhere in it
  const Node* default_value = nullptr;
};

/// A function or a lambda.
struct Routine {
  std::vector<Parameter> parameters{};
  std::vector<Parameter> template_parameters{};
  std::vector<Parameter> class_parameters{};  // of the template that it is a member of
  const Node* code = nullptr;
  std::uint32_t label_count = 0;
  std::uint32_t size = 0;  // in nodes, without those of its lambdas
  Conversion result = Conversion::None;
  bool returns_reference = false;
};

/// What a name outside a body stands for. With every member empty it is unknown.
struct Target {
  /// The project's own functions that it may be. For a class, its constructors.
  Functions functions{};
  /// The full names that something outside the project may have, such as `at::add_out`.
  std::vector<std::string> externals{};
  std::optional<semantic::OperatorName> op{};
  /// For a variable: a body that returns its first value.
  std::shared_ptr<const Body> value{};
  std::vector<std::shared_ptr<const Body>> variants{};  // of a member, in further specialisations
  std::string method{};                                 // of that value, if the name is one
  bool is_class = false;
  bool is_union = false;
  std::vector<std::string> fields{};  // of a class, in order
  bool takes_context = false;         // as the `forward` behind an autograd function's `apply`
  bool is_stub = false;               // its first argument only chooses among the functions
  Functions backwards{};              // of that autograd function
};

/// A function in the IR, with what its global names mean. Any thread may use it.
class Body {
 public:
  Body(const support::Clock& clock, support::Language its_language);
  virtual ~Body() = default;

  /// These take the `number` of a `Global`, and look it up only now.
  [[nodiscard]] const Target& resolve(std::int64_t global) const { return targets_.get(global); }
  [[nodiscard]] const Functions& methods(std::int64_t global, std::string_view name) const {
    return methods_.get({global, std::string(name)}).functions;
  }
  /// The methods of that name in any class that the function's file sees.
  [[nodiscard]] const Functions& namesakes(std::string_view name) const {
    return methods(any_class, name);
  }
  /// The device kernels of that name, which a function of the host may hide.
  [[nodiscard]] const Functions& kernels(std::string_view name) const {
    return methods(no_class, name);
  }
  /// Its `value` gives the type that a C++ class has by that name, or that of its field.
  [[nodiscard]] const Target& member(std::int64_t global, std::string_view name) const {
    return methods_.get({global, std::string(name), true});
  }
  /// The full name that a global has unless the project declares it. Nothing is looked up.
  [[nodiscard]] virtual std::string spelling(std::int64_t global) const = 0;

  [[nodiscard]] bool is_python() const { return language == support::Language::Python; }

  const support::Language language;
  std::deque<Routine> routines;    // the function, then its lambdas
  std::vector<bool> is_mentioned;  // by slot
  std::pmr::monotonic_buffer_resource arena;

 protected:
  static constexpr std::int64_t any_class = -1;
  static constexpr std::int64_t no_class = -2;

 private:
  struct MethodName {
    std::int64_t type;
    std::string name;
    bool is_type = false;

    bool operator==(const MethodName&) const = default;
  };
  struct MethodHash {
    std::size_t operator()(const MethodName& method) const {
      return std::hash<std::string>()(method.name) + static_cast<std::size_t>(method.type);
    }
  };

  [[nodiscard]] virtual Target find_target(std::int64_t global) const = 0;
  /// `global` may be `any_class` or `no_class`.
  [[nodiscard]] virtual Functions find_methods(std::int64_t global,
                                               std::string_view name) const = 0;
  [[nodiscard]] virtual Target find_member(std::int64_t /*global*/,
                                           std::string_view /*name*/) const {
    return {};
  }

  support::DerivedMap<std::int64_t, Target> targets_;
  support::DerivedMap<MethodName, Target, MethodHash> methods_;
};

/// Lowered on demand, once. Null for a declaration, and past a limit.
const Body* body_of(const support::Clock& clock, const semantic::Function& function);

}  // namespace schemacheck::ir

#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "ir/body.hpp"
#include "semantic/cpp/function.hpp"

namespace schemacheck::ir::cpp {

using syntax::cpp::Name;

/// The body of a C++ function, of a constant's initialiser or of a type in a class.
class CppBody final : public Body {
 public:
  CppBody(const support::Clock& clock, const semantic::cpp::Function* function,
          const semantic::cpp::Constant* constant, const semantic::cpp::Class* type = nullptr)
      : Body(clock, support::Language::Cpp),
        clock_(clock),
        function_(function),
        constant_(constant),
        type_(type) {}

  [[nodiscard]] std::string spelling(std::int64_t global) const override;
  [[nodiscard]] semantic::cpp::Found look_up(const Name& name) const;

  /// What each `Global` spells, by its `number`.
  std::vector<std::variant<Name, std::unique_ptr<semantic::OperatorName>>> globals;
  std::vector<Name> usings;
  syntax::cpp::MadeTexts texts;  // which the nodes' names may view

 private:
  [[nodiscard]] Target find_target(std::int64_t global) const override;
  [[nodiscard]] Functions find_methods(std::int64_t global, std::string_view name) const override;
  [[nodiscard]] Target find_member(std::int64_t global, std::string_view name) const override;

  const support::Clock& clock_;
  const semantic::cpp::Function* function_;
  const semantic::cpp::Constant* constant_;
  const semantic::cpp::Class* type_;
};

}  // namespace schemacheck::ir::cpp

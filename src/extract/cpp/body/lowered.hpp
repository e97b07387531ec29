#pragma once

#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "extract/body.hpp"
#include "extract/cpp/function.hpp"

namespace schemacheck::extract::cpp::body {

/// The body of a C++ function.
class Lowered final : public Body {
 public:
  Lowered(const Function& function, syntax::cpp::MadeTexts texts)
      : function_(function), texts_(std::move(texts)) {}

  [[nodiscard]] Target resolve(const Node& global) const override;
  [[nodiscard]] std::vector<const extract::Function*> methods(const Node& global,
                                                              std::string_view name) const override;
  [[nodiscard]] std::vector<const extract::Function*> any_methods(
      std::string_view name) const override;

  /// What each `Global` spells, by its `index`.
  std::vector<std::variant<Name, OperatorName>> globals;

 private:
  const Function& function_;
  syntax::cpp::MadeTexts texts_;  // which the nodes' names may view
};

}  // namespace schemacheck::extract::cpp::body

#pragma once

#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "registration/body.hpp"
#include "registration/cpp/names.hpp"

namespace schemacheck::registration::cpp::body {

/// The body of a C++ function.
class Lowered final : public Body {
 public:
  Lowered(const support::Clock& clock, const Function& function, syntax::cpp::MadeTexts texts)
      : Body(clock), function_(function), texts_(std::move(texts)) {}

  /// What each `Global` spells, by its `index`.
  std::vector<std::variant<Name, std::unique_ptr<OperatorName>>> globals;

 private:
  [[nodiscard]] Target find_target(std::uint32_t global) const override;
  [[nodiscard]] Methods find_methods(const MethodName& wanted) const override;

  const Function& function_;
  syntax::cpp::MadeTexts texts_;  // which the nodes' names may view
};

}  // namespace schemacheck::registration::cpp::body

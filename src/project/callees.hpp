#pragma once

#include <string_view>
#include <vector>

#include "project/operator.hpp"
#include "registration/library.hpp"
#include "semantic/function.hpp"

namespace schemacheck::project {

/// What a body reaches only through the model. A `support::Derived` value may call it.
class Callees {
 public:
  virtual ~Callees() = default;

  /// The overloads that a call in `file` may mean; empty if none is known.
  [[nodiscard]] virtual std::vector<const Operator*> operators(
      support::FileId file, const registration::OperatorName& name) const = 0;
  /// The C++ functions that the project's extension modules offer as `dotted_name`, such as
  /// `pkg._C.fill`; empty if none does.
  [[nodiscard]] virtual std::vector<const semantic::Function*> exported(
      support::FileId file, std::string_view dotted_name) const = 0;
};

}  // namespace schemacheck::project

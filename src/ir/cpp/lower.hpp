#pragma once

#include <memory>

#include "ir/body.hpp"
#include "semantic/cpp/function.hpp"

namespace schemacheck::ir::cpp {

/// Null past a limit. The function must outlive the result.
std::unique_ptr<const Body> lower(const support::Clock& clock,
                                  const semantic::cpp::Function& function);
/// A body that returns the constant's value.
std::unique_ptr<const Body> lower(const support::Clock& clock,
                                  const semantic::cpp::Constant& constant);

}  // namespace schemacheck::ir::cpp

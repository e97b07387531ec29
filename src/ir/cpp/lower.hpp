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
/// A body that returns the type of that name in the class, or the type of its field. Null if it has
/// neither.
std::unique_ptr<const Body> lower(const support::Clock& clock, const semantic::cpp::Class& type,
                                  std::string_view member);

}  // namespace schemacheck::ir::cpp

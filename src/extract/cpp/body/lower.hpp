#pragma once

#include <memory>

#include "extract/body.hpp"
#include "extract/cpp/function.hpp"

namespace schemacheck::extract::cpp::body {

/// Null for a declaration, and past a limit. The function must outlive the result.
std::unique_ptr<Body> lower(const support::Clock& clock, const Function& function);

}  // namespace schemacheck::extract::cpp::body

#pragma once

#include <memory>

#include "registration/body.hpp"
#include "registration/cpp/names.hpp"

namespace schemacheck::registration::cpp::body {

/// Null for a declaration, and past a limit. The function must outlive the result.
std::unique_ptr<Body> lower(const support::Clock& clock, const Function& function);

}  // namespace schemacheck::registration::cpp::body

#pragma once

#include <string>

#include "ir/body.hpp"

namespace schemacheck::ir {

/// Each routine with its parameters, and its statements one a line.
std::string print(const Body& body);
/// The first rule of the IR that the body breaks, or nothing.
std::string verify(const Body& body);

}  // namespace schemacheck::ir

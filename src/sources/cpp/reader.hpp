#pragma once

#include <string_view>

#include "sources/facts.hpp"

namespace schemacheck::sources::cpp {

/// Finds the registrations in C++, CUDA, HIP or Objective-C++. Any bytes are valid input.
SourceFacts read(std::string_view text);

}  // namespace schemacheck::sources::cpp

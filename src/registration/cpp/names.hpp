#pragma once

#include "index/cpp/vocabulary.hpp"
#include "registration/library.hpp"
#include "semantic/cpp/symbols.hpp"

/// The registration reader speaks of declarations as the semantic layer does.
namespace schemacheck::registration::cpp {

using namespace index::cpp;     // NOLINT(google-build-using-namespace)
using namespace semantic::cpp;  // NOLINT(google-build-using-namespace)
using semantic::cpp::Function;

}  // namespace schemacheck::registration::cpp

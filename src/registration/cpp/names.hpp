#pragma once

#include "index/cpp/vocabulary.hpp"
#include "registration/library.hpp"
#include "semantic/cpp/symbols.hpp"

/// This folder uses the names of the index and the semantic layer throughout.
namespace schemacheck::registration::cpp {

using namespace index::cpp;     // NOLINT(google-build-using-namespace)
using namespace semantic::cpp;  // NOLINT(google-build-using-namespace)
using semantic::cpp::Function;

}  // namespace schemacheck::registration::cpp

#pragma once

#include "checker/run.hpp"

namespace schemacheck::checker {

/// One statement gives several schemas if it has `#if` arms. Mending the syntax of one must not
/// edit text that another, which parses, has too.
void withhold_fixes_of_shared_text(Run& run);

}  // namespace schemacheck::checker

#pragma once

#include "report/render.hpp"

namespace schemacheck::report {

/// A headline, the underlined source, other places, notes, and the text as the fix leaves it.
void write_human(Output& output, Places& places, const support::Finding& finding,
                 const TextOptions& options);

}  // namespace schemacheck::report

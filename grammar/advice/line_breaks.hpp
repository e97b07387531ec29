#pragma once

#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::grammar::advice {

/// Line breaks and continuations outside all brackets that PyTorch refuses, in a schema that is
/// otherwise right and padded.
std::vector<Diagnostic> find_stray_line_breaks(std::string_view text);

}  // namespace schemacheck::grammar::advice

#pragma once

#include <string_view>

#include "support/mapped_text.hpp"
#include "syntax/yaml/events.hpp"

namespace schemacheck::syntax::yaml {

/// A scalar's value, without white space at its end, mapped to the bytes of `text` that spell it.
support::MappedText map_scalar(std::string_view text, const Event& scalar, bool is_in_flow,
                               support::FileId file = 0);

/// Where a scalar's own text starts: after its anchor, its tag and the header line of a block.
std::uint32_t content_begin(std::string_view text, const Event& scalar);

}  // namespace schemacheck::syntax::yaml

#pragma once

#include <string_view>

/// Tells schemas from other text by shape alone, so that broken ones count too.
namespace schemacheck::syntax::list {

/// A name and a `(`, then an arrow or a tensor.
bool looks_like_schema(std::string_view entry);

/// Words such as a title, with none of a schema's punctuation.
bool looks_like_prose(std::string_view entry);

/// Whether a text starts as a schema list does, and not as a build script, a log or prose.
bool looks_like_list(std::string_view text);

}  // namespace schemacheck::syntax::list

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace schemacheck::workspace {

/// A `file:` URI for an absolute path, and a relative reference for any other.
std::string uri_of(std::string_view path);

/// The path of a `file:` URI of this machine.
std::optional<std::string> path_of(std::string_view uri);

}  // namespace schemacheck::workspace

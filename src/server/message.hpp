#pragma once

#include <string_view>

#include "server/protocol.hpp"

namespace schemacheck::server {

/// The JSON of a message's body, which is discarded if it is invalid or too deep.
///
/// A buffer may hold what is not Unicode. Each lone surrogate becomes U+FFFD and each stray byte
/// `?`, which are as wide in every position encoding.
Json parse_message(std::string_view body);

}  // namespace schemacheck::server

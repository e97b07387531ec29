#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::support {

/// Users' text for a message: in backticks, cut short if long, on one line, and valid UTF-8.
std::string quote(std::string_view text);

/// Whether `quote` only puts backticks around the text.
bool is_quoted_whole(std::string_view text);
/// The parts of a message that stand in backticks, in order.
std::vector<std::string_view> quoted_parts(std::string_view message);

}  // namespace schemacheck::support

#pragma once

#include <cstddef>
#include <string_view>

namespace schemacheck::support {

/// Like `text.find(word, from)`, but several times as fast as that or `memmem` for a short word.
std::size_t search(std::string_view text, std::string_view word, std::size_t from = 0);

}  // namespace schemacheck::support

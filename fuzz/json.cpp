// Apart from checks/, because this header is slow to compile and the file seldom changes.

#include <nlohmann/json.hpp>

#include "fuzz/support/require.hpp"

void schemacheck::fuzz::require_json(std::string_view text) {
  require(nlohmann::json::accept(text.data(), text.data() + text.size()), "JSON is valid", text);
}

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace schemacheck::settings {

/// What the lines of a TOML text say about `[tool.schemacheck]`. The text need not be valid.
struct TableMention {
  bool is_exact = false;
  std::string near_miss{};  // such as `tool.schema-check`
  std::uint32_t near_miss_line = 0;
};

TableMention find_our_table(std::string_view text);

}  // namespace schemacheck::settings

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace schemacheck::settings {

/// Only `diff` has `Markdown`.
enum class Format : std::uint8_t { Human, Short, Json, Sarif, Github, Markdown };

struct TextOptions {
  Format format = Format::Human;
  bool color = false;
  /// More findings than this are counted and not shown, errors last to go. 0 shows all.
  /// The default is 10,000 for `short` and 1,000 for the others.
  std::optional<std::size_t> max_findings{};
  /// How many terminal columns of a source line are shown.
  std::size_t line_width = 140;
};

}  // namespace schemacheck::settings

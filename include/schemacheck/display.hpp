#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>

namespace schemacheck {

/// Both count from 1. A column counts code points, and a tab as one.
struct LineColumn {
  std::uint32_t line = 1;
  std::uint32_t column = 1;

  friend constexpr bool operator==(LineColumn, LineColumn) = default;
};

/// Where the character that holds a byte offset is. An offset past the end counts as the end.
SCHEMACHECK_API LineColumn locate(std::string_view text, std::size_t offset) noexcept;

struct RenderOptions {
  std::string_view file{};  ///< Shown before the line and column, if it is not empty.
  bool color = false;
  std::size_t width = 140;  ///< How many terminal columns of a line are shown.
};

/// The command's display of a diagnostic of `text`: the headline, the underlined text, the notes,
/// and the text as the fix leaves it. It ends with a line break.
SCHEMACHECK_API std::string render(std::string_view text, const Diagnostic& diagnostic,
                                   const RenderOptions& options = {});

/// `text` after the fix. Throws `std::invalid_argument` if the edits lie outside it or overlap.
[[nodiscard]] SCHEMACHECK_API std::string apply_fix(std::string_view text, const Fix& fix);

}  // namespace schemacheck

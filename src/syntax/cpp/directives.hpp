#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/cpp/arms.hpp"
#include "syntax/cpp/lexer.hpp"
#include "syntax/cpp/macro.hpp"

namespace schemacheck::syntax::cpp {

struct Include {
  std::string_view path;  // empty if a macro gives it
  bool is_quoted = false;
};

/// A `#` line or a Jinja statement.
struct Directive {
  Span span{};
  std::uint32_t resume = 0;                // where live code goes on
  ArmId arm = 0;                           // of that code
  TokenKind edge = TokenKind::End;         // if it makes one
  std::uint32_t endif = 0;                 // for an `Else`, where its conditional's `#endif` starts
  std::optional<std::uint32_t> include{};  // an index of `includes`
};

/// What the preprocessor needs to know of one file, whatever includes it. Every arm that some build
/// could compile is live.
struct Directives {
  /// The index of the first line that starts at `offset` or later.
  [[nodiscard]] std::size_t first_from(std::uint32_t offset) const;
  [[nodiscard]] ArmId arm_at(std::uint32_t offset) const;
  [[nodiscard]] Meaning macro_at(std::string_view name, std::uint32_t offset) const;

  Source source{};
  std::vector<Directive> lines{};  // outside dead arms
  std::vector<Include> includes{};
  Arms arms{};
  Macros macros{};
};

/// The comments that contain `schemacheck:`.
std::vector<Span> find_directive_comments(const Source& source);

/// A macro whose name `is_reserved` counts as undefined.
Directives read_directives(FileId file, std::string_view text,
                           bool (*is_reserved)(std::string_view name));

}  // namespace schemacheck::syntax::cpp

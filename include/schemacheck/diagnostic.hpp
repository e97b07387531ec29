#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/export.hpp>

namespace schemacheck {

/// Byte offsets into a text, from 0, with an exclusive end.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] constexpr std::uint32_t size() const noexcept { return end - begin; }
  [[nodiscard]] constexpr bool empty() const noexcept { return begin == end; }
  /// The part of `text` that this span covers.
  [[nodiscard]] constexpr std::string_view in(std::string_view text) const {
    return text.substr(begin, size());
  }
  friend constexpr bool operator==(Span, Span) = default;
};

enum class Severity : std::uint8_t { Error, Warning, Note };

/// Replaces `span` with `text`. An empty span inserts, and an empty text deletes.
struct Edit {
  Span span;
  std::string text;
};

/// A repair. A safe one has a single sensible reading; any other is a guess.
struct Fix {
  bool safe = false;
  std::vector<Edit> edits;  ///< In text order, never overlapping.
};

/// Context for a diagnostic, or its remedy.
struct Note {
  enum class Kind : std::uint8_t { Context, Help };

  Kind kind = Kind::Context;
  std::string message;
  std::optional<Span> span{};  ///< Another place in the same text.
};

struct SCHEMACHECK_ABI_TAG Diagnostic {
  std::string_view code;  ///< A rule's code, in static storage. See `find_rule`.
  Severity severity = Severity::Error;
  Span span;
  std::string message;
  std::vector<Note> notes{};
  std::optional<Fix> fix{};
};

}  // namespace schemacheck

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::sources {

/// How a literal is written, which decides how a fix's text must be escaped to go into it.
enum class Quoting : std::uint8_t {
  Plain,            // a schema list
  BackslashDouble,  // "..." in C++, Python and YAML
  BackslashSingle,  // '...' in Python
  Raw,              // no escapes, so text with quotes or backslashes cannot go in
  YamlSingle,
  YamlPlain,
  ReadOnly,  // shared with other uses (a macro, a constant): positions map, edits do not
};

/// A string's value with a map from its bytes back to the file that spells it.
class MappedText {
 public:
  /// Appends bytes that stand in the file as they are, from `file_offset` on.
  void append_verbatim(std::string_view bytes, std::uint32_t file_offset, Quoting quoting);
  /// Appends bytes that the file spells otherwise, such as an escape or a folded line break.
  void append_decoded(std::string_view bytes, Span spelling, Quoting quoting);
  void append(const MappedText& other);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Span to_file(Span span) const;
  /// The same change as edits of the file; empty if it cannot be made there safely.
  [[nodiscard]] std::optional<Fix> to_file(const Fix& fix) const;
  /// Maps the span, the notes and the fix.
  [[nodiscard]] Diagnostic to_file(Diagnostic diagnostic) const;

 private:
  struct Piece {
    Span text;
    Span file;
    Quoting quoting;
    bool verbatim;
  };

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace schemacheck::sources

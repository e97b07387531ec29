#pragma once

#include <cstddef>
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
  /// Appends bytes that stand in the file as they are, from `file_offset` on. Appending none gives
  /// an empty text its place.
  void append_verbatim(std::string_view bytes, std::uint32_t file_offset, Quoting quoting);
  /// Appends bytes that the file spells otherwise, such as an escape or a folded line break.
  void append_decoded(std::string_view bytes, Span spelling, Quoting quoting);
  void append(const MappedText& other);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Where the file spells the whole text.
  [[nodiscard]] Span span_in_file() const {
    return to_file(Span{0, static_cast<std::uint32_t>(text_.size())});
  }
  /// An empty span maps to right after the byte before it. A span whose parts are not in file order
  /// is cut to its first part.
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

    /// Where the file spells the bytes of `span` that lie in this piece.
    [[nodiscard]] Span spelling_of(Span span) const;
  };

  void append_piece(std::string_view bytes, Span file, Quoting quoting, bool verbatim);
  /// The index of the piece that holds a byte of the text.
  [[nodiscard]] std::size_t piece_at(std::uint32_t offset) const;
  [[nodiscard]] std::size_t piece_for_insertion(std::uint32_t offset) const;
  [[nodiscard]] bool could_extend_escape(const Edit& edit) const;
  [[nodiscard]] bool map_edit(const Edit& edit, std::vector<Edit>& file_edits) const;

  std::string text_;
  std::vector<Piece> pieces_;  // none is empty, and together they cover the text
  std::uint32_t anchor_ = 0;   // where an empty text stands in the file
};

}  // namespace schemacheck::sources

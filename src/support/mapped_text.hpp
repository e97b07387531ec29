#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "support/finding.hpp"

namespace schemacheck::support {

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

/// A string's value with a map from its bytes back to the files that spell it.
class MappedText {
 public:
  MappedText() = default;
  /// `file` is the one that the next two functions refer to. Text from another comes by `append`.
  explicit MappedText(FileId file) : own_file_(file), anchor_{file} {}

  /// Appends bytes that stand in the file as they are, from `file_offset` on. Appending none gives
  /// an empty text its place.
  void append_verbatim(std::string_view bytes, std::uint32_t file_offset, Quoting quoting);
  /// Appends bytes that the file spells otherwise, such as an escape or a folded line break.
  void append_decoded(std::string_view bytes, Span spelling, Quoting quoting);
  void append(const MappedText& other);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Where the whole text is spelt.
  [[nodiscard]] Location location() const {
    return locate(Span{0, static_cast<std::uint32_t>(text_.size())});
  }
  /// `to_file`, with the file that spells the start of the span.
  [[nodiscard]] Location locate(Span span) const;
  /// The diagnostic where the sources spell its span, without a fix that lies in another file.
  [[nodiscard]] Finding locate(Diagnostic diagnostic) const;
  /// The same text and places, through which no edit can be made.
  [[nodiscard]] MappedText read_only() const;
  /// The bytes in `span`, with their places.
  [[nodiscard]] MappedText part(Span span) const;
  /// An empty span maps to right after the byte before it. A span whose parts are not in file order
  /// is cut to its first part.
  [[nodiscard]] Span to_file(Span span) const { return locate(span).span; }
  /// The same change as edits of the file; empty if it cannot be made there safely.
  [[nodiscard]] std::optional<Fix> to_file(const Fix& fix) const;

 private:
  struct Piece {
    Span text;
    Span file;
    FileId owner;
    Quoting quoting;
    bool verbatim;

    /// Where the file spells the bytes of `span` that lie in this piece.
    [[nodiscard]] Span spelling_of(Span span) const;
  };

  void append_piece(std::string_view bytes, Location place, Quoting quoting, bool verbatim);
  /// The index of the piece that holds a byte of the text.
  [[nodiscard]] std::size_t piece_at(std::uint32_t offset) const;
  [[nodiscard]] std::size_t piece_for_insertion(std::uint32_t offset) const;
  [[nodiscard]] bool could_extend_escape(const Edit& edit) const;
  [[nodiscard]] bool map_edit(const Edit& edit, std::vector<Edit>& file_edits) const;

  std::string text_;
  std::vector<Piece> pieces_;  // none is empty, and together they cover the text
  FileId own_file_ = 0;
  Location anchor_;  // where an empty text stands
};

}  // namespace schemacheck::support

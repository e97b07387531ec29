#include "support/mapped_text.hpp"

#include <algorithm>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::support {
namespace {

bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

std::string with_backslashes(std::string_view text, char quote) {
  std::string escaped;
  for (const char c : text) {
    if (c == quote || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string with_doubled_apostrophes(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '\'' ? 2 : 1, c);
  return escaped;
}

/// The edit's text between the bytes that will be its neighbours; a space stands for an end.
std::string with_neighbours(const Edit& edit, std::string_view text) {
  const char before = edit.span.begin > 0 ? text[edit.span.begin - 1] : ' ';
  const char after = edit.span.end < text.size() ? text[edit.span.end] : ' ';
  return before + edit.text + after;
}

bool suits_raw_string(std::string_view context) {
  // `)"` would end a C++ raw string, and `""` might end a Python one.
  const std::string_view added = context.substr(1, context.size() - 2);
  return !has_any_of(added, "\"'\\") && context.front() != '\\' &&
         !(has_any_of(context.substr(context.size() - 1), "\"'") &&
           has_any_of(context.substr(context.size() - 2, 1), ")\"'"));
}

bool suits_plain_scalar(std::string_view context, bool at_start) {
  return context.find(": ") == std::string_view::npos &&
         context.find(" #") == std::string_view::npos &&
         (!at_start || support::is_word_start(context[1]));
}

/// How a literal must spell the text of an edit of its value `text`, if it can.
std::optional<std::string> spell(const Edit& edit, std::string_view text, Quoting quoting) {
  if (quoting == Quoting::Plain) return edit.text;
  // A brace would open a field of an f-string.
  if (has_any_of(edit.text, "\n\r{}")) return std::nullopt;
  switch (quoting) {
    case Quoting::BackslashDouble: return with_backslashes(edit.text, '"');
    case Quoting::BackslashSingle: return with_backslashes(edit.text, '\'');
    case Quoting::YamlSingle: return with_doubled_apostrophes(edit.text);
    case Quoting::Raw:
      if (suits_raw_string(with_neighbours(edit, text))) return edit.text;
      break;
    case Quoting::YamlPlain:
      if (suits_plain_scalar(with_neighbours(edit, text), edit.span.begin == 0)) return edit.text;
      break;
    case Quoting::Plain:
    case Quoting::ReadOnly: break;
  }
  return std::nullopt;
}

}  // namespace

Span MappedText::Piece::spelling_of(Span span) const {
  const std::uint32_t begin = std::max(span.begin, text.begin);
  const std::uint32_t end = std::min(span.end, text.end);
  if (verbatim) return {file.begin + (begin - text.begin), file.begin + (end - text.begin)};
  return {begin == text.end ? file.end : file.begin, end == text.begin ? file.begin : file.end};
}

void MappedText::append_piece(std::string_view bytes, Location place, Quoting quoting,
                              bool verbatim) {
  const Span file = place.span;
  if (bytes.empty()) {
    anchor_ = {place.file, {file.begin, file.begin}};
    return;
  }
  const auto begin = static_cast<std::uint32_t>(text_.size());
  text_ += bytes;
  const auto end = static_cast<std::uint32_t>(text_.size());
  Piece* const last = pieces_.empty() ? nullptr : &pieces_.back();
  if (last && verbatim && last->verbatim && last->quoting == quoting && last->owner == place.file &&
      last->file.end == file.begin) {
    last->text.end = end;
    last->file.end = file.end;
  } else {
    pieces_.push_back({{begin, end}, file, place.file, quoting, verbatim});
  }
}

void MappedText::append_verbatim(std::string_view bytes, std::uint32_t file_offset,
                                 Quoting quoting) {
  const Span file{file_offset, file_offset + static_cast<std::uint32_t>(bytes.size())};
  append_piece(bytes, {own_file_, file}, quoting, true);
}

void MappedText::append_decoded(std::string_view bytes, Span spelling, Quoting quoting) {
  append_piece(bytes, {own_file_, spelling}, quoting, false);
}

void MappedText::append(const MappedText& other) {
  if (&other == this) return append(MappedText(other));
  if (text_.empty()) anchor_ = other.anchor_;
  for (const Piece& piece : other.pieces_) {
    append_piece(piece.text.in(other.text_), {piece.owner, piece.file}, piece.quoting,
                 piece.verbatim);
  }
}

MappedText MappedText::read_only() const {
  MappedText copy = *this;
  for (Piece& piece : copy.pieces_) piece.quoting = Quoting::ReadOnly;
  return copy;
}

MappedText MappedText::part(Span span) const {
  MappedText kept(own_file_);
  kept.anchor_ = locate(Span{span.begin, span.begin});
  for (const Piece& piece : pieces_) {
    const Span shared{std::max(span.begin, piece.text.begin), std::min(span.end, piece.text.end)};
    if (shared.begin >= shared.end) continue;
    const bool is_editable = piece.verbatim || shared == piece.text;
    kept.append_piece(shared.in(text_), {piece.owner, piece.spelling_of(shared)},
                      is_editable ? piece.quoting : Quoting::ReadOnly, piece.verbatim);
  }
  return kept;
}

std::size_t MappedText::piece_at(std::uint32_t offset) const {
  const auto holder = std::partition_point(pieces_.begin(), pieces_.end() - 1,
                                           [&](const Piece& p) { return p.text.end <= offset; });
  return static_cast<std::size_t>(holder - pieces_.begin());
}

Location MappedText::locate(Span span) const {
  if (pieces_.empty()) return anchor_;
  span.end = std::min(span.end, pieces_.back().text.end);
  span.begin = std::min(span.begin, span.end);
  if (span.empty()) {
    const Piece& before = pieces_[piece_at(span.begin == 0 ? 0 : span.begin - 1)];
    const std::uint32_t end = before.spelling_of(span).end;
    return {before.owner, {end, end}};
  }
  std::size_t index = piece_at(span.begin);
  const FileId owner = pieces_[index].owner;
  Span mapped = pieces_[index].spelling_of(span);
  for (++index; index < pieces_.size() && pieces_[index].text.begin < span.end; ++index) {
    const Span next = pieces_[index].spelling_of(span);
    if (pieces_[index].owner != owner || next.begin < mapped.begin || next.end < mapped.end) break;
    mapped.end = next.end;
  }
  return {owner, mapped};
}

/// Between two pieces, an insertion joins the first unless that is read-only.
std::size_t MappedText::piece_for_insertion(std::uint32_t offset) const {
  const std::size_t before = piece_at(offset == 0 ? 0 : offset - 1);
  return pieces_[before].quoting == Quoting::ReadOnly ? piece_at(offset) : before;
}

/// Whether the edit may put a digit right after a numeric escape, which would swallow it.
bool MappedText::could_extend_escape(const Edit& edit) const {
  if (edit.span.begin == 0) return false;
  const Piece& before = pieces_[piece_at(edit.span.begin - 1)];
  const bool has_escapes =
      before.quoting == Quoting::BackslashDouble || before.quoting == Quoting::BackslashSingle;
  const bool is_simple =
      before.file.size() == 2 && has_any_of(before.text.in(text_), "\n\r\t\"'\\");
  return has_escapes && !before.verbatim && !is_simple &&
         support::is_hex_digit(with_neighbours(edit, text_)[1]);
}

/// Writes the new text into the first piece, and deletes from the others, so that what stands
/// between them (quotes, comments, line breaks) stays.
bool MappedText::map_edit(const Edit& edit, std::vector<Edit>& file_edits) const {
  const Span span = edit.span;
  if (pieces_.empty() || span.begin > span.end || span.end > text_.size()) return false;
  if (could_extend_escape(edit)) return false;
  const std::size_t first = span.empty() ? piece_for_insertion(span.begin) : piece_at(span.begin);
  const std::size_t last = span.empty() ? first : piece_at(span.end - 1);
  std::optional<std::string> spelling = spell(edit, text_, pieces_[first].quoting);
  if (!spelling) return false;
  for (std::size_t index = first; index <= last; ++index) {
    const Piece& piece = pieces_[index];
    const auto cuts = [&](std::uint32_t at) {
      return piece.text.begin < at && at < piece.text.end;
    };
    if (piece.quoting == Quoting::ReadOnly || piece.file.empty()) return false;
    if (piece.owner != locate(span).file) return false;
    if (!piece.verbatim && (cuts(span.begin) || cuts(span.end))) return false;
    const Span target = piece.spelling_of(span);
    if (index > first && file_edits.back().span.end == target.begin) {
      file_edits.back().span.end = target.end;
    } else {
      file_edits.push_back({target, index == first ? *spelling : std::string()});
    }
  }
  return true;
}

std::optional<Fix> MappedText::to_file(const Fix& fix) const {
  Fix mapped{fix.safe, {}};
  for (const Edit& edit : fix.edits) {
    if (!map_edit(edit, mapped.edits)) return std::nullopt;
  }
  std::stable_sort(mapped.edits.begin(), mapped.edits.end(),
                   [](const Edit& a, const Edit& b) { return a.span.begin < b.span.begin; });
  const auto overlap = [](const Edit& a, const Edit& b) { return a.span.end > b.span.begin; };
  if (std::adjacent_find(mapped.edits.begin(), mapped.edits.end(), overlap) != mapped.edits.end()) {
    return std::nullopt;
  }
  return mapped;
}

Finding MappedText::locate(Diagnostic diagnostic) const {
  const Location place = locate(diagnostic.span);
  diagnostic.span = place.span;
  for (Note& note : diagnostic.notes) {
    if (!note.span) continue;
    const Location noted = locate(*note.span);
    note.span = noted.file == place.file ? std::optional(noted.span) : std::nullopt;
  }
  if (diagnostic.fix) {
    const std::vector<Edit>& edits = diagnostic.fix->edits;
    const bool is_here = std::all_of(edits.begin(), edits.end(), [&](const Edit& edit) {
      return locate(edit.span).file == place.file;
    });
    diagnostic.fix = is_here ? to_file(*diagnostic.fix) : std::nullopt;
  }
  return {place.file, std::move(diagnostic)};
}

}  // namespace schemacheck::support

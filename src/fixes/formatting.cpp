#include "fixes/formatting.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "syntax/list/reader.hpp"

namespace schemacheck::fixes {
namespace {

namespace list = syntax::list;

/// An argument a line, with each comment beside or below the argument that it followed.
/// Empty if a comment stands among the returns, which stay on one line.
std::optional<std::string> format_wrapped(const Schema& schema, std::span<const Span> comments,
                                          std::string_view line_end, const ParseOptions& options) {
  const ParseResult flat = parse(format(schema), options);
  if (!flat || comments.back().begin >= schema.arguments_span().end) return std::nullopt;
  const std::string_view written = schema.text();
  const std::string new_line = std::string(line_end) + "    ";
  // Piece 0 ends with the `(`, and each further one is an argument with what follows it.
  const std::size_t count = schema.arguments().size();
  const auto end_of_piece = [&](const Schema& in, std::size_t piece) {
    return piece < count ? in.arguments()[piece].span().begin : in.arguments_span().end - 1;
  };

  std::string text;
  std::uint32_t copied = 0;
  auto comment = comments.begin();
  for (std::size_t piece = 0; piece <= count; ++piece) {
    const Span code{copied, end_of_piece(*flat, piece)};
    text.append(piece > 0 ? new_line : "")
        .append(list::trimmed(flat->text(), code).in(flat->text()));
    copied = code.end;
    for (bool is_first = true;
         comment != comments.end() && comment->begin < end_of_piece(schema, piece);
         ++comment, is_first = false) {
      const bool follows_code =
          list::trimmed(written, list::line_around(written, comment->begin)).begin < comment->begin;
      text.append(is_first && follows_code ? "  " : new_line).append(comment->in(written));
    }
  }
  text.append(line_end).append(flat->text().substr(copied));
  const ParseResult reparsed = parse(text, options);
  if (!reparsed || *reparsed != schema) return std::nullopt;
  return text;
}

std::optional<Edit> format_in_list(const checker::LoadedSchema& loaded, std::string_view text,
                                   std::string_view line_end, const ParseOptions& options) {
  const std::string_view written = loaded.schema.text();
  list::Reader reader(written);
  reader.next();
  std::optional<std::string> formatted =
      reader.inner_comments().empty()
          ? format(loaded.schema)
          : format_wrapped(loaded.schema, reader.inner_comments(), line_end, options);
  if (!formatted || formatted->size() > options.max_bytes) return std::nullopt;

  Span span{list::line_around(text, loaded.offset).begin,
            loaded.offset + static_cast<std::uint32_t>(written.size())};
  const Span rest{span.end, list::line_around(text, span.end).end};
  if (list::trimmed(text, rest).empty()) {
    while (span.end < rest.end && text[span.end] != '\r') ++span.end;
  }
  if (span.in(text) == *formatted) return std::nullopt;
  return Edit{span, std::move(*formatted)};
}

std::optional<Edit> format_in_source(const checker::LoadedSchema& loaded, std::string_view text,
                                     const ParseOptions& options) {
  const Span span = loaded.schema.span();
  if (loaded.origin() != registration::Origin::Written || loaded.locate(span).file != loaded.file)
    return std::nullopt;
  const std::string_view written = span.in(loaded.schema.text());
  std::string formatted = format(loaded.schema);
  const bool is_one_piece =
      loaded.to_file(span).in(text) == written && written.find('\n') == std::string_view::npos;
  const std::size_t new_size = loaded.schema.text().size() - written.size() + formatted.size();
  if (!is_one_piece || formatted == written || new_size > options.max_bytes) return std::nullopt;
  std::optional<Fix> fix =
      loaded.definition->schema.to_file(Fix{true, {{span, std::move(formatted)}}});
  if (!fix || fix->edits.size() != 1) return std::nullopt;
  return std::move(fix->edits.front());
}

std::vector<Edit> format_file(std::span<const checker::LoadedSchema> schemas,
                              const workspace::File& file, const settings::Settings& settings) {
  const std::string_view text = file.source.text();
  const std::string_view line_end = file.source.line_end();
  const ParseOptions options = checker::parse_options_for(file.path, settings);
  std::vector<Edit> edits;
  for (const checker::LoadedSchema& loaded : schemas) {
    std::optional<Edit> edit = loaded.definition == nullptr
                                   ? format_in_list(loaded, text, line_end, options)
                                   : format_in_source(loaded, text, options);
    if (edit && (edits.empty() || edits.back().span.end <= edit->span.begin)) {
      edits.push_back(std::move(*edit));
    }
  }
  return edits;
}

}  // namespace

std::vector<Change> format_files(const checker::Run& run, const settings::Settings& settings,
                                 std::size_t inputs) {
  std::vector<Change> changes;
  for (auto first = run.schemas.begin(); first != run.schemas.end();) {
    const auto last = std::find_if(
        first, run.schemas.end(),
        [&](const checker::LoadedSchema& loaded) { return loaded.file != first->file; });
    const workspace::File& file = run.files[first->file];
    const std::vector<Edit> edits = format_file({first, last}, file, settings);
    if (!edits.empty() && first->file < inputs) {
      changes.push_back({first->file, file.path, std::string(file.source.bytes()),
                         file.source.edited(edits), edits.size()});
    }
    first = last;
  }
  return changes;
}

}  // namespace schemacheck::fixes

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

/// Schema lists: one schema a line, which indented lines continue while a bracket is open.
namespace schemacheck::syntax::list {

/// The line around `offset`, without its LF.
Span line_around(std::string_view text, std::uint32_t offset);

/// Without blanks at either end. A blank span becomes the empty one at its end.
Span trimmed(std::string_view text, Span span);

/// Yields the schemas of a list in turn, and allocates nothing for an ordinary line.
class Reader {
 public:
  explicit Reader(std::string_view text)
      : Reader(text, {0, static_cast<std::uint32_t>(text.size())}) {}
  /// `part` is one of those that `split` gives.
  Reader(std::string_view text, Span part);

  /// The next schema, from its first token to its last.
  std::optional<Span> next();

  /// The comments inside that schema, if it is wrapped over several lines.
  [[nodiscard]] const std::vector<Span>& inner_comments() const { return inner_comments_; }
  /// The comments so far that contain `schemacheck:`.
  [[nodiscard]] const std::vector<Span>& directive_comments() const { return directives_; }
  /// The schemas so far that take several lines.
  [[nodiscard]] const std::vector<Span>& wrapped_schemas() const { return wrapped_; }

 private:
  struct Line {
    std::uint32_t indent = 0;
    Span content;
    std::uint32_t next = 0;
  };

  [[nodiscard]] Line line_at(std::uint32_t offset) const;
  std::optional<Line> peek_code_line();
  [[nodiscard]] bool continues(const Line& line, const Line& first) const;
  Span take_code(const Line& line, std::ptrdiff_t& depth);
  void take_comment(Span comment);

  std::string_view text_;
  std::uint32_t position_;
  std::vector<Span> inner_comments_;
  std::vector<Span> directives_;
  std::vector<Span> wrapped_;
};

/// Cuts a list into parts of about `size` bytes, only where no schema can continue.
std::vector<Span> split(std::string_view text, std::uint32_t size);

}  // namespace schemacheck::syntax::list

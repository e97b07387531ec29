#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

#include "workspace/encoding.hpp"

namespace schemacheck::workspace {

/// A file's bytes and its decoded text: UTF-8 with no byte order mark, and LF for each lone CR.
/// Bytes that are not UTF-8, such as Latin-1 in a comment, stay as they are.
///
/// It never changes. Copies share their bytes, and a view is valid while any of them lives.
class Source {
 public:
  Source() = default;
  explicit Source(std::string bytes);

  [[nodiscard]] std::string_view text() const { return content_ ? content_->text : ""; }
  [[nodiscard]] std::string_view bytes() const {
    return content_ ? std::string_view(content_->bytes) : "";
  }
  [[nodiscard]] Encoding encoding() const { return content_ ? content_->encoding : Encoding{}; }
  /// How the file ends its first line.
  [[nodiscard]] std::string_view line_end() const;
  /// The file's bytes after edits of its text, which are in order and do not overlap.
  [[nodiscard]] std::string edited(std::span<const Edit> edits) const;

 private:
  struct Content {
    std::string bytes;
    std::string decoded;  // empty where the text is a part of the bytes
    std::string_view text;
    Encoding encoding;
  };

  std::shared_ptr<const Content> content_;
};

struct File {
  std::string path;
  Source source{};  // empty if it was not read
};

/// Throws `FileError`.
Source read_text(const std::string& path, std::size_t max_bytes);

/// Whether a decoded text starts with more control characters than any text file has.
bool looks_binary(std::string_view text);

}  // namespace schemacheck::workspace

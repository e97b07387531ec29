#include "workspace/content.hpp"

#include <new>
#include <utility>

#include "syntax/list/sniffer.hpp"
#include "syntax/list/survey.hpp"
#include "workspace/io.hpp"

namespace schemacheck::workspace {
namespace {

/// How much of a `.txt` file in a folder decides whether it is a schema list.
constexpr std::size_t sniffed_bytes = std::size_t{64} * 1024;

bool starts_as_list(std::string_view bytes) {
  const Source start{std::string(bytes.substr(0, sniffed_bytes))};
  std::string text(start.text());
  std::erase(text, '\0');  // so that a list with no byte order mark is refused, not passed over
  return syntax::list::looks_like_list(text);
}

std::optional<Source> read_source(const FoundFile& found, const std::optional<Source>& given,
                                  std::size_t max_bytes) {
  const bool must_be_list = found.language == Language::List && !found.is_named;
  if (given) {
    if (must_be_list && !starts_as_list(given->bytes())) return std::nullopt;
    require_size_within(found.path, given->bytes().size(), max_bytes);
    return given;
  }
  InputFile file(found.path);
  std::string bytes;
  if (must_be_list) {
    file.read_up_to(bytes, sniffed_bytes);
    if (!starts_as_list(bytes)) return std::nullopt;
  }
  file.read_rest(bytes, max_bytes);
  return Source(std::move(bytes));
}

bool is_binary(std::string_view text) {
  return looks_binary(text) && !syntax::list::looks_like_schema(text.substr(0, text.find('\n')));
}

Content read_or_throw(const FoundFile& file, const std::optional<Source>& given,
                      std::uint32_t max_bytes) {
  std::optional<Source> source = read_source(file, given, max_bytes);
  if (!source) return {};
  require_byte_order_mark(file.path, source->bytes());
  if (is_binary(source->text())) {
    if (!file.is_named) return {};
    throw FileError("check", file.path, "it is a binary file, not text");
  }
  if (file.is_named && file.language == Language::List) {
    if (const auto reason = syntax::list::why_not_a_list(file.path, source->text())) {
      throw FileError("check", file.path, *reason);
    }
  }
  return {std::move(*source), true};
}

}  // namespace

Content read_content(const FoundFile& file, const std::optional<Source>& given,
                     std::uint32_t max_bytes) {
  try {
    return read_or_throw(file, given, max_bytes);
  } catch (const FileError& error) {
    return {.failure = error.what()};
  } catch (const std::bad_alloc&) {
    return {.failure = FileError("read", file.path, "out of memory").what()};
  }
}

}  // namespace schemacheck::workspace

#include "server/document.hpp"

#include <utility>

#include "support/utf8.hpp"

namespace schemacheck::server {
namespace {

using workspace::Language;

Json version_of(const Json& document) {
  const Json& version = optional_at(document, "/version");
  return version.is_number_integer() ? version : Json();
}

Language language_named(const Json& id) {
  if (id == "python") return Language::Python;
  if (id == "yaml") return Language::Yaml;
  return id == "cpp" || id == "cuda" || id == "cuda-cpp" ? Language::Cpp : Language::List;
}

/// If a position splits a surrogate pair, replaces the pair by two characters, so that an edit can
/// change one half.
bool split_pair_at(std::string& text, const Lines& lines, Position position) {
  const std::uint32_t at = lines.offset(position);
  const bool splits = at < text.size() &&
                      support::decode_utf8(std::string_view(text).substr(at)).length == 4 &&
                      lines.position(at).character + 1 == position.character;
  if (splits) text.replace(at, 4, "\uFFFD\uFFFD");
  return splits;
}

}  // namespace

Document::Document(const Json& item, std::string file)
    : uri(item.at("uri")),
      path(std::move(file)),
      text(item.at("text")),
      version(version_of(item)),
      language(language_named(optional_at(item, "/languageId"))) {}

void Document::change(const Json& identifier, const Json& changes, Unit unit) {
  std::string changed = text;
  for (const Json& change : changes) {
    Span span{0, UINT32_MAX};
    if (const Json& range = optional_at(change, "/range"); !range.is_null()) {
      Lines lines(changed, unit);
      for (const char* end : {"start", "end"}) {
        if (unit == Unit::Utf16 && split_pair_at(changed, lines, range.at(end)))
          lines = Lines(changed, unit);
      }
      span = span_of(range, lines);
    }
    changed.replace(span.begin, span.size(), change.at("text").get_ref<const std::string&>());
  }
  text = std::move(changed);
  version = version_of(identifier);
}

}  // namespace schemacheck::server

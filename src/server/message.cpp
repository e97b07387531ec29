#include "server/message.hpp"

#include <charconv>
#include <string>

#include "support/utf8.hpp"

namespace schemacheck::server {
namespace {

constexpr unsigned high_half = 0xD800;
constexpr unsigned low_half = 0xDC00;
constexpr std::size_t escape_size = 6;

/// Whether the text starts with the `\u` escape of such a half of a surrogate pair.
bool starts_with_half(std::string_view text, unsigned half) {
  if (!text.starts_with("\\u") || text.size() < escape_size) return false;
  unsigned unit = 0;
  std::from_chars(text.data() + 2, text.data() + escape_size, unit, 16);
  return (unit & 0xFC00U) == half;
}

/// Mends the escape or the character at `at`, and gives its length.
std::size_t mend(std::string& json, std::size_t at) {
  const std::string_view rest = std::string_view(json).substr(at);
  if (rest.front() == '\\') {
    const bool is_high = starts_with_half(rest, high_half);
    if (is_high && starts_with_half(rest.substr(escape_size), low_half)) return 2 * escape_size;
    if (is_high || starts_with_half(rest, low_half)) json.replace(at, escape_size, "\\ufffd");
    return 2;
  }
  const support::CodePoint character = support::decode_utf8(rest);
  if (!character.is_valid) json[at] = '?';
  return character.length;
}

}  // namespace

Json parse_message(std::string_view body) {
  // The library copies and prints a value by recursion.
  constexpr int max_depth = 128;
  std::string json(body);
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= max_depth; at += mend(json, at)) {
    const char c = json[at];
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string && (c == '[' || c == '{')) ++depth;
    if (!is_in_string && (c == ']' || c == '}')) --depth;
  }
  if (depth > max_depth) json.clear();
  return Json::parse(json, nullptr, false);
}

}  // namespace schemacheck::server

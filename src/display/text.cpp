#include "display/text.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "display/unicode_ranges.hpp"

namespace schemacheck::display {
namespace {

/// CI runners obey `::command` at the start of a line, and `##[command]` anywhere in it.
bool completes_ci_command(std::string_view text, std::size_t offset) {
  if (text[offset] == '[') return text.substr(0, offset).ends_with("##");
  if (text[offset] != ':' || !text.substr(offset).starts_with("::")) return false;
  return text.substr(0, offset).find_last_not_of(' ') == std::string_view::npos;
}

bool is_in(std::span<const char32_t> ranges, char32_t character) {
  return (std::ranges::upper_bound(ranges, character) - ranges.begin()) % 2 == 1;
}

}  // namespace

bool is_unsafe_to_show(support::CodePoint character) {
  if (!character.is_valid) return true;
  if (character.value < 0x7F) return character.value < ' ';
  return is_in(control_ranges, character.value);
}

std::size_t width_of(char32_t character) {
  if (character < 0x80) return 1;
  return is_in(mark_ranges, character) ? 0 : is_in(wide_ranges, character) ? 2 : 1;
}

std::string escape_at(std::string_view text, std::size_t offset) {
  const support::CodePoint character = support::decode_utf8(text.substr(offset));
  if (!is_unsafe_to_show(character) && !completes_ci_command(text, offset)) return {};
  const auto value = static_cast<std::uint32_t>(character.value);
  return character.length == 1 ? fmt::format("\\x{:02X}", value)
                               : fmt::format("\\u{{{:04X}}}", value);
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t length = support::decode_utf8(text.substr(offset)).length;
    const std::string escape = escape_at(text, offset);
    shown += escape.empty() ? text.substr(offset, length) : escape;
    offset += length;
  }
  return shown;
}

}  // namespace schemacheck::display

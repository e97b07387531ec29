#include "report/text.hpp"

#include <utf8proc.h>

#include <fmt/format.h>

namespace schemacheck::report {
namespace {

/// CI runners obey `::command` at the start of a line, and `##[command]` anywhere in it.
bool completes_ci_command(std::string_view text, std::size_t offset) {
  if (text[offset] == '[') return text.substr(0, offset).ends_with("##");
  if (text[offset] != ':' || !text.substr(offset).starts_with("::")) return false;
  return text.substr(0, offset).find_last_not_of(' ') == std::string_view::npos;
}

}  // namespace

bool is_unsafe_to_show(support::CodePoint character) {
  if (!character.is_valid) return true;
  if (character.value < 0x7F) return character.value < ' ';
  const utf8proc_category_t category =
      utf8proc_category(static_cast<std::int32_t>(character.value));
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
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

std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view ending = count == 1 ? "" : noun.ends_with('x') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, ending);
}

std::string_view name_of(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

}  // namespace schemacheck::report

#include "support/quote.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace schemacheck::support {

namespace {
constexpr std::size_t longest_quote = 80;
}

bool is_quoted_whole(std::string_view text) {
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  return text.size() <= longest_quote && std::all_of(text.begin(), text.end(), is_printable);
}

std::string quote(std::string_view text) {
  std::string quoted = "`";
  while (!text.empty() && quoted.size() <= longest_quote) {
    if (text.starts_with('\n') || text.starts_with("\r\n")) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
      quoted += ' ';
      continue;
    }
    const CodePoint character = decode_utf8(text);
    const bool is_control =
        character.value < 0x20 || (character.value >= 0x7F && character.value < 0xA0);
    if (!character.is_valid || is_control) {
      quoted += fmt::format("\\x{:02X}", static_cast<unsigned>(character.value));
    } else {
      quoted += text.substr(0, character.length);
    }
    text.remove_prefix(character.length);
  }
  return quoted += text.empty() ? "`" : "...`";
}

std::vector<std::string_view> quoted_parts(std::string_view message) {
  std::vector<std::string_view> parts;
  for (take_until(message, '`'); message.find('`') != std::string_view::npos;
       take_until(message, '`'))
    parts.push_back(take_until(message, '`'));
  return parts;
}

}  // namespace schemacheck::support

#include "settings/table_name.hpp"

#include <algorithm>

#include "support/suggest.hpp"
#include "support/text.hpp"

namespace schemacheck::settings {
namespace {

bool is_slip_of(std::string_view written, std::string_view meant) {
  support::Suggester suggester(written);
  suggester.consider(meant);
  return written == meant || suggester.is_certain();
}

/// The name of a header or the key of a pair, without brackets, quotes and blanks.
std::string dotted_key(std::string_view line) {
  std::string key(line.substr(0, line.find_first_of("=]#")));
  std::erase_if(key,
                [](char c) { return std::string_view("[\"' \t\r").find(c) != std::string::npos; });
  return key;
}

}  // namespace

TableMention find_our_table(std::string_view text) {
  constexpr std::size_t longest_name = 32;
  TableMention mention;
  std::string table;
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const std::string_view line = support::trimmed(support::take_until(text, '\n'));
    const bool is_header = line.starts_with('[') && !line.starts_with("[\"");
    if (is_header) table = dotted_key(line).substr(0, longest_name) + '.';
    if (!is_header && line.find('=') == std::string_view::npos) continue;

    const std::string key = is_header ? table : table + dotted_key(line) + '.';
    const std::size_t dot = key.find('.');
    const std::string first = key.substr(0, dot);
    const std::string second = key.substr(dot + 1, key.find('.', dot + 1) - dot - 1);
    if (first == "tool" && second == "schemacheck") {
      mention.is_exact = true;
    } else if (mention.near_miss.empty()) {
      if (is_slip_of(first, "tool") && is_slip_of(second, "schemacheck")) {
        mention.near_miss = key.substr(0, dot + 1 + second.size());
      } else if (is_header && is_slip_of(first, "schemacheck")) {
        mention.near_miss = first;
      }
      mention.near_miss_line = number;
    }
  }
  return mention;
}

}  // namespace schemacheck::settings

#include "server/open_call.hpp"

#include <algorithm>
#include <vector>

#include "support/ascii.hpp"

namespace schemacheck::server {
namespace {

struct OpenBracket {
  std::uint32_t at = 0;
  std::size_t commas = 0;
  std::uint32_t last_item = 0;
};

/// The last byte of the string that opens at `start`. A short one ends with its line.
std::size_t last_of_string(std::string_view text, std::size_t start) {
  const bool is_long = text.substr(start, 3) == (text[start] == '"' ? R"(""")" : "'''");
  const std::string_view quote = text.substr(start, is_long ? 3 : 1);
  for (std::size_t i = start + quote.size(); i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text.substr(i).starts_with(quote)) return i + quote.size() - 1;
    if (text[i] == '\n' && !is_long) return i;
  }
  return text.size();
}

std::vector<OpenBracket> open_brackets(std::string_view text) {
  std::vector<OpenBracket> open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const auto at = static_cast<std::uint32_t>(i);
    if (c == '#') i = std::min(text.find('\n', i), text.size());
    if (c == '"' || c == '\'') i = last_of_string(text, i);
    if (c == '(' || c == '[' || c == '{') open.push_back({at, 0, at + 1});
    if (open.empty()) continue;
    if (c == ')' || c == ']' || c == '}') open.pop_back();
    if (c == ',') open.back() = {open.back().at, open.back().commas + 1, at + 1};
  }
  return open;
}

std::string_view keyword_of(std::string_view argument) {
  const auto skip_to = [&](std::size_t at) {
    argument.remove_prefix(std::min(at, argument.size()));
  };
  for (skip_to(argument.find_first_not_of(" \t\r\n")); argument.starts_with('#');) {
    skip_to(argument.find_first_not_of(" \t\r\n", argument.find('\n')));
  }
  const std::size_t end = support::end_of_run(argument, 0, support::word_parts);
  const std::string_view rest = argument.substr(support::end_of_spaces(argument, end));
  return rest.starts_with('=') && !rest.starts_with("==") ? argument.substr(0, end) : "";
}

}  // namespace

std::optional<OpenCall> open_call_at(std::string_view text, std::uint32_t offset) {
  const std::vector<OpenBracket> open = open_brackets(text.substr(0, offset));
  for (auto bracket = open.rbegin(); bracket != open.rend(); ++bracket) {
    const Span callee = dotted_name_at(text, bracket->at);
    if (text[bracket->at] != '(' || callee.empty()) continue;
    return OpenCall{callee, bracket->commas, keyword_of(text.substr(bracket->last_item))};
  }
  return std::nullopt;
}

Span dotted_name_at(std::string_view text, std::uint32_t offset) {
  const auto is_part = [&](std::uint32_t at) {
    return support::is_word_part(text[at]) || text[at] == '.';
  };
  Span name{offset, offset};
  while (name.begin > 0 && is_part(name.begin - 1)) --name.begin;
  while (name.end < text.size() && is_part(name.end)) ++name.end;
  return name;
}

}  // namespace schemacheck::server

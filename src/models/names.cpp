#include "models/names.hpp"

#include <algorithm>

namespace schemacheck::models {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t max_name_size = 256;

}  // namespace

bool is_name_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return byte == '_' || byte >= 0x80 || (byte >= '0' && byte <= '9') ||
         ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

std::string normalised(std::string_view name) {
  std::string dotted(name.substr(name.starts_with("::") ? 2 : 0));
  for (std::size_t at = 0; (at = dotted.find("::", at)) != std::string::npos;)
    dotted.erase(at, 1)[at] = '.';
  return dotted;
}

std::optional<std::vector<std::string>> expanded_names(std::string_view text) {
  const auto is_allowed = [](char c) { return is_name_character(c) || c == '.' || c == '*'; };
  std::vector<std::string> all;
  while (!(text = trimmed(text)).empty()) {
    std::vector<std::string> names{""};
    while (!text.empty() && blanks.find(text[0]) == std::string_view::npos) {
      const bool is_choice = text[0] == '{';
      const std::size_t end = is_choice ? text.find('}') : text.find_first_of("{ \t\r\n");
      if (is_choice && end == std::string_view::npos) return std::nullopt;
      std::string_view choices = is_choice ? text.substr(1, end - 1) : text.substr(0, end);
      text.remove_prefix(std::min(choices.size() + (is_choice ? 2 : 0), text.size()));
      std::vector<std::string> longer;
      for (std::size_t comma = 0; comma != std::string_view::npos;) {
        comma = is_choice ? choices.find(',') : std::string_view::npos;
        const std::string_view choice = trimmed(choices.substr(0, comma));
        choices.remove_prefix(comma + 1);
        for (const std::string& name : names) {
          if (all.size() + longer.size() == max_names ||
              name.size() + choice.size() > max_name_size)
            return std::nullopt;
          longer.emplace_back(name).append(choice);
        }
      }
      names = std::move(longer);
    }
    for (const std::string& name : names) {
      if (!std::ranges::all_of(all.emplace_back(normalised(name)), is_allowed)) return std::nullopt;
    }
  }
  return all;
}

std::optional<std::string_view> match(std::string_view pattern, std::string_view name) {
  const std::size_t first = pattern.find('*');
  if (first == std::string_view::npos)
    return pattern == name ? std::optional(name.substr(0, 0)) : std::nullopt;
  const std::size_t last = pattern.rfind('*');
  const std::string_view suffix = pattern.substr(last + 1);
  if (name.size() < first + suffix.size() || !name.starts_with(pattern.substr(0, first)) ||
      !name.ends_with(suffix))
    return std::nullopt;
  name = name.substr(first, name.size() - first - suffix.size());
  for (const std::string_view part : split(pattern.substr(first, last - first), "*")) {
    const std::size_t at = name.find(part);
    if (at == std::string_view::npos) return std::nullopt;
    name.remove_prefix(at + part.size());
  }
  return name;
}

}  // namespace schemacheck::models

#include "syntax/cpp/name.hpp"

#include "support/text.hpp"

namespace schemacheck::syntax::cpp {

std::string Name::text() const {
  std::string text;
  for (const std::string_view part : parts) text.append(text.empty() ? "" : "::").append(part);
  return text;
}

Name read_name(Tokens tokens, std::size_t& position) {
  const auto is_at = [&](std::size_t i, std::string_view text) {
    return i < tokens.size() && tokens[i].is(text);
  };
  Name name{.is_global = is_at(position, "::")};
  for (std::size_t i = position + std::size_t{name.is_global}; i < tokens.size();) {
    if (!name.parts.empty() && is_at(i, "template")) ++i;
    if (i == tokens.size() || !tokens[i].is_word()) break;
    name.parts.push_back(tokens[i++].text);
    if (is_at(i, "<")) i = after_group(tokens, i);
    position = i;
    if (!is_at(i++, "::")) break;
  }
  return name;
}

Name split_name(std::string_view text) {
  Name name{.is_global = text.starts_with("::")};
  for (const std::string_view part : support::split(text, ":")) name.parts.push_back(part);
  return name;
}

Name name_of_type(Tokens type) {
  std::size_t position = 0;
  while (position < type.size() &&
         type[position].is_any({"const", "volatile", "typename", "struct", "class"})) {
    ++position;
  }
  return read_name(type, position);
}

}  // namespace schemacheck::syntax::cpp

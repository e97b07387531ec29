#include "registration/cpp/tags.hpp"

#include <algorithm>

namespace schemacheck::registration::cpp {

using syntax::cpp::Token;
using syntax::cpp::Tokens;

bool guess_is_tag_list(Tokens argument) {
  if (argument.empty() || argument[0].is("{")) return true;
  if (argument[0].is_any({"[", "&"})) return false;
  return std::ranges::any_of(argument, [](const Token& token) {
    const std::string_view text = token.text;
    return token.is_any({"Tag", "tag", "tags", "_RegisterOrVerify"}) || text.ends_with("_tags") ||
           text.ends_with("Tags") || text.ends_with("_TAG") || text.ends_with("_TAGS");
  });
}

void read_tags(Tokens list, Definition& definition) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Token& word = list[i];
    if (!word.is_word() || word.is("Tag") ||
        (i + 1 < list.size() && list[i + 1].is_any({"::", "<"})))
      continue;
    if (i < 2 || !list[i - 2].is("Tag") || word.is_uncertain) {
      definition.has_unread_tags = true;
      continue;
    }
    if (word.is("out")) definition.out_tag = location_of(list.subspan(i - 2, 3));
    if (word.is("inplace")) definition.inplace_tag = location_of(list.subspan(i - 2, 3));
    definition.has_compile_tag |= is_compile_tag(word.text);
  }
}

}  // namespace schemacheck::registration::cpp

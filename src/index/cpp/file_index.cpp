#include "index/cpp/file_index.hpp"

#include <algorithm>

#include "index/cpp/vocabulary.hpp"
#include "support/ascii.hpp"
#include "support/byte_runs.hpp"
#include "support/search.hpp"
#include "support/word_map.hpp"

namespace schemacheck::index::cpp {
namespace {

constexpr std::size_t longest_indexed_head = 256;

bool contains(std::string_view text, std::string_view word) {
  return support::search(text, word) != std::string_view::npos;
}

/// What is not ASCII may be a no-break space.
void drop_space(std::string_view& text) {
  while (!text.empty() && static_cast<signed char>(text.back()) <= ' ') text.remove_suffix(1);
}

/// Takes the word at the end of the text.
std::string_view take_word(std::string_view& text) {
  std::size_t start = text.size();
  while (start > 0 && support::is_word_part(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text.remove_suffix(word.size());
  return word;
}

void drop_template_arguments(std::string_view& text) {
  if (!text.ends_with('>')) return;
  const std::size_t earliest = text.size() - std::min(text.size(), longest_indexed_head);
  int depth = 0;
  for (std::size_t i = text.size(); i-- > earliest && text[i] != ';';) {
    depth += int{text[i] == '>'} - int{text[i] == '<'};
    if (depth == 0) return text.remove_suffix(text.size() - i);
  }
}

/// Whether the line that the text ends in has come to a comment, or to the value of an assignment.
bool ends_in_comment_or_value(std::string_view text) {
  bool may_be_value = true;
  const std::size_t earliest = text.size() - std::min(text.size(), longest_indexed_head);
  for (std::size_t i = text.size(); i-- > earliest + 1 && text[i] != '\n' && text[i] != '"';) {
    const char c = text[i];
    if (c == '/' && text[i - 1] == '*') return false;
    if (c == '/' ? text[i - 1] == '/' : c == '=' && may_be_value) return true;
    may_be_value &= c != ';' && c != '>' && c != '}' && c != ')' && c != '{';
  }
  return false;
}

/// Whether a name after `before` may be declared there, and not only called.
bool may_lead_to_declaration(std::string_view before, std::string_view name) {
  for (std::size_t parts = 0; before.ends_with("::") && parts < 8; ++parts) {
    before.remove_suffix(2);
    drop_template_arguments(before);
    if (take_word(before) == name) return true;  // a constructor
  }
  drop_space(before);
  if (before.empty() || before.ends_with("->")) return false;
  if (support::is_word_part(before.back()))
    return !before.ends_with("return") && !before.ends_with(" else");
  const char c = before.back();
  return c == '>' || c == '*' || c == '&' || c == ')' || c == ']' || c == '/' || c == '\\';
}

template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  for (std::size_t start = 0; start < text.size(); ++start) {
    const std::size_t end = support::end_of_run(text, start, support::word_parts);
    if (end > start) visit(text.substr(start, end - start));
    start = end;
  }
}

/// From `start` to the first of the stops, or for a bounded distance.
template <char... Stops>
std::string_view head_from(std::string_view text, std::size_t start) {
  const std::string_view head = text.substr(start, longest_indexed_head);
  return head.substr(0, support::find_any<Stops...>(head, 0));
}

/// Whether the `(` is that of `NAME(a, m) {`.
bool heads_block(std::string_view text, std::size_t open) {
  const std::size_t close = open + 1 + head_from<'(', ')'>(text, open + 1).size();
  const std::size_t next = text.find_first_not_of(" \t\r\n", close + 1);
  return next != std::string_view::npos && text[close] == ')' && text[next] == '{';
}

/// The part of what follows a keyword, up to a `;`, `{` or `=`, that has the declared name.
std::string_view declaring_part(std::string_view keyword, std::string_view head, bool has_equals) {
  if (keyword == "typedef" || keyword == "constexpr") return head;
  if (keyword == "using" || keyword == "namespace") {
    const bool is_alias = has_equals || (keyword == "using" && !contains(head, "namespace"));
    return is_alias ? head.substr(head.rfind(':') + 1) : "";
  }
  // Bases follow a single colon.
  std::size_t colon = head.find(':');
  while (head.substr(std::min(colon, head.size())).starts_with("::"))
    colon = head.find(':', colon + 2);
  head = head.substr(0, colon);
  // `template <class T, class U>` declares nothing, and an attribute may hold anything.
  const std::size_t end = support::find_any<',', '>', '<', '(', '['>(head, 0);
  return end < head.size() && (head[end] == ',' || head[end] == '>') ? "" : head;
}

}  // namespace

NameHash hash_of_name(std::string_view name) {
  return static_cast<NameHash>(support::hash_of_word(name));
}

FileIndex index_of(std::string_view text) {
  // A `#define` may give the macro another name, with no parentheses.
  FileIndex index{.may_register = contains(text, "TORCH_LIBRARY"),
                  .has_classes = contains(text, "class_<"),
                  .has_directive_comments = contains(text, "schemacheck:")};
  const auto add = [&](std::string_view name) { index.functions.push_back(hash_of_name(name)); };
  bool defines = false;
  bool binds = false;
  std::size_t first_block = text.size();  // that a macro may open
  for (std::size_t open = text.find('('); open != std::string_view::npos;
       open = text.find('(', open + 1)) {
    std::string_view before = text.substr(0, open);
    drop_space(before);
    drop_template_arguments(before);
    const std::string_view name = take_word(before);
    if (name.empty()) continue;
    if (name == "operator") add("operator()");
    if (name == "def") defines = true;
    if (name == "impl" || name == "op" || name == "RegisterOperators") binds = true;
    if (support::is_upper(name[0]) || name[0] == '_') {
      if (name == module_macro || name == selective_schema_macro) index.may_register = true;
      const bool is_macro = std::ranges::none_of(name, support::is_lower);
      if (is_macro && first_block == text.size() && heads_block(text, open)) first_block = open;
      // A macro at the start of a line may make a function of any of its arguments.
      if (before.empty() || before.ends_with('\n')) {
        for_each_word(head_from<')'>(text, open), add);
        index.has_outer_macro |= is_macro;
      }
    }
    if (may_lead_to_declaration(before, name) && !ends_in_comment_or_value(before)) add(name);
  }
  // A block that a macro from elsewhere opens shows itself by its schemas, which it may include.
  index.may_register =
      index.may_register || contains(text.substr(first_block), "include") ||
      (defines && contains(text, "->")) ||
      ((defines || binds) && (contains(text, "Library") || contains(text, "RegisterOperators")));
  return index;
}

TypeIndex::TypeIndex(std::string_view text) {
  for (const std::string_view keyword :
       {"struct", "class", "union", "enum", "using", "namespace", "typedef", "constexpr"}) {
    add_heads(text, keyword);
  }
  if (!contains(text, "typedef")) return;
  // The name in `typedef struct { ... } Name;`.
  for (std::size_t at = support::search(text, "} "); at != std::string_view::npos;
       at = support::search(text, "} ", at + 1)) {
    add_words(head_from<';', ' ', '\n'>(text, at + 2));
  }
}

void TypeIndex::add_heads(std::string_view text, std::string_view keyword) {
  for (std::size_t at = support::search(text, keyword); at != std::string_view::npos;
       at = support::search(text, keyword, at + 1)) {
    const std::size_t start = at + keyword.size();
    const std::string_view head = head_from<';', '{', '='>(text, start);
    if (head.empty() || support::is_word_part(head[0])) continue;
    // A comment may hide the head's true end.
    const bool is_plain = head.find('/') == std::string_view::npos;
    add_words(is_plain
                  ? declaring_part(keyword, head, text.substr(start + head.size()).starts_with('='))
                  : head);
    may_use_namespace_ = may_use_namespace_ || (keyword == "using" && contains(head, "namespace"));
  }
}

void TypeIndex::add_words(std::string_view text) {
  for_each_word(text, [&](std::string_view word) {
    const NameHash hash = hash_of_name(word);
    bits_.set(hash % size).set((hash >> 16U) % size);
  });
}

}  // namespace schemacheck::index::cpp

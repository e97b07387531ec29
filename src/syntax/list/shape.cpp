#include "syntax/list/shape.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "support/ascii.hpp"

namespace schemacheck::syntax::list {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool has(std::string_view text, std::string_view part) { return text.find(part) != nowhere; }

bool is_letter(char c) { return support::is_word_part(c) || !support::is_ascii(c); }

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// The entry without its comments and the insides of its strings. A URL's `//` is no comment.
std::string code_of(std::string_view entry) {
  std::string code;
  for (std::size_t i = 0; i < entry.size(); ++i) {
    const std::string_view rest = entry.substr(i);
    if (rest[0] == '#' || (rest.starts_with("//") && !code.ends_with(':'))) {
      i += std::min(rest.find('\n'), rest.size());
      continue;
    }
    code += rest[0];
    const bool opens_string = (rest[0] == '"' || rest[0] == '\'') && code.size() > 1;
    if (const std::size_t end = opens_string ? rest.find(rest[0], 1) : nowhere; end != nowhere) {
      i += end;
    }
  }
  return code;
}

/// The most words in a row that have only blanks between them.
std::size_t longest_phrase(std::string_view text) {
  std::size_t longest = 0;
  std::size_t words = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_letter(text[i]) && (i == 0 || !is_letter(text[i - 1]))) ++words;
    if (!is_letter(text[i]) && !support::is_blank(text[i])) words = 0;
    longest = std::max(longest, words);
  }
  return longest;
}

/// Whether it could be an operator's name, with any slip of the keys.
bool is_name(std::string_view head) {
  const bool is_key = has(head, ": ") && !has(head, ":: ");
  return !head.empty() && (is_letter(head[0]) || head[0] == ':') && longest_phrase(head) == 1 &&
         head.find_first_of("\"'=/<>[{,;$") == nowhere && !is_key;
}

bool is_type_word(std::string_view word) {
  static constexpr auto starts = std::to_array<std::string_view>(
      {"Tensor", "Scalar", "Sym", "IntArrayRef", "Device", "Layout", "Generator", "MemoryFormat"});
  static constexpr auto words =
      std::to_array<std::string_view>({"tensor", "int", "float", "bool", "str", "string", "complex",
                                       "double", "long", "int64_t", "int32_t", "size_t", "void"});
  return std::find(words.begin(), words.end(), word) != words.end() ||
         std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return word.starts_with(start); });
}

/// Whether `test(word, what_follows)` holds for a word of the text.
template <typename Test>
bool has_word(std::string_view text, const Test& test) {
  for (auto word = text.begin();
       (word = std::find_if(word, text.end(), is_letter)) != text.end();) {
    const auto end = std::find_if_not(word, text.end(), is_letter);
    if (test(std::string_view(word, end), without_blanks({end, text.end()}))) return true;
    word = end;
  }
  return false;
}

/// `int n`, `int[] n` or `Tensor(a!) x`, but not the call `int(n)`.
bool declares_argument(std::string_view word, std::string_view rest) {
  return is_type_word(word) && !rest.empty() &&
         (support::is_word_start(rest[0]) || has("[?!&>", rest.substr(0, 1)) ||
          (rest[0] == '(' && word == "Tensor"));
}

/// What follows the bracket that closes the one before `text`.
std::string_view after_arguments(std::string_view text) {
  std::size_t depth = 1;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return text.substr(i + 1);
  }
  return {};
}

Shape shape_of_bare(std::string_view entry) {
  const std::string stored = code_of(entry);
  const std::string_view code = without_blanks(stored);
  const std::size_t bracket = code.find('(');
  const std::string_view head = code.substr(0, bracket);
  if (code.ends_with('{') || code.ends_with('}')) return Shape::Other;
  const bool has_arrow = has(code, ") ->") || has(code, ")->") || has(code, " -> ");
  const bool is_qualified = is_name(head) && has(head, "::");
  if (bracket == nowhere || !is_name(head)) {
    const bool is_part = is_qualified || (has_arrow && longest_phrase(head) < 2);
    return is_part && !code.ends_with(';') ? Shape::Fragment : Shape::Other;
  }

  const std::string_view rest = code.substr(bracket + 1);
  const bool is_typed = has_word(rest, declares_argument);
  const bool is_statement = code.ends_with(';') && !has(code, "-> ") && !(is_typed && has_arrow);
  if (is_statement) return Shape::Other;
  if (longest_phrase(after_arguments(rest)) > 2 || has(code, "://")) return Shape::Fragment;
  const auto names_type = [](std::string_view word, std::string_view) {
    return is_type_word(word);
  };
  const bool is_signature = has_arrow && (is_qualified || has(code, "()") ||
                                          longest_phrase(rest) == 2 || has_word(rest, names_type));
  if (is_typed || is_signature) return Shape::Schema;
  return has_arrow || is_qualified || rest.empty() ? Shape::Fragment : Shape::Other;
}

}  // namespace

Shape shape_of_entry(std::string_view entry) {
  for (const std::string_view quote : {"\"", "'", "\xE2\x80\x9C"}) {
    if (entry.starts_with(quote)) return shape_of_bare(entry.substr(quote.size()));
  }
  for (const std::string_view opener : {".def(\"", "func: "}) {
    const std::size_t at = entry.substr(0, entry.find('(') + 2).find(opener);
    if (at == nowhere) continue;
    const bool holds_schema = shape_of_bare(entry.substr(at + opener.size())) == Shape::Schema;
    return holds_schema ? Shape::Embedded : Shape::Other;
  }
  return shape_of_bare(entry);
}

}  // namespace schemacheck::syntax::list

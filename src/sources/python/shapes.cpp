#include "sources/python/shapes.hpp"

#include <algorithm>

#include "sources/python/code.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr std::string_view schema_spaces = " \t\r\n";

std::string_view from_first_word(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(schema_spaces), text.size()));
}

std::string_view leading_name(std::string_view text) {
  const auto* const end = std::find_if_not(text.begin(), text.end(), [](char c) {
    return is_name_part(c) || c == ':' || c == '.' || c == '*' || c == '-';
  });
  return {text.begin(), end};
}

std::string lowered(std::string_view name) {
  std::string lower(name);
  std::transform(lower.begin(), lower.end(), lower.begin(), support::to_lower);
  return lower;
}

}  // namespace

bool starts_like_schema(std::string_view text) {
  text = from_first_word(text);
  const std::string_view name = leading_name(text);
  return !name.empty() && from_first_word(text.substr(name.size())).starts_with('(');
}

bool looks_like_schema(std::string_view text) {
  return starts_like_schema(text) && (contains(text, "Tensor") || contains(text, "->"));
}

bool is_plainly_schema(std::string_view text) {
  const auto has_type = [&](std::string_view type) { return contains(text, type); };
  return starts_like_schema(text) && contains(text, "->") &&
         (has_type("Tensor") || has_type("SymInt") || has_type("Scalar") || has_type("int[]"));
}

bool sounds_like_library(std::string_view name) {
  const std::string lower = lowered(name);
  return lower.ends_with("lib") || contains(lower, "lib_") || contains(lower, "library");
}

bool sounds_like_definer(std::string_view name) {
  return contains(name, "regist") || contains(name, "defin") || name.ends_with("_op");
}

std::string name_pattern_of(std::string_view text) {
  text = from_first_word(text);
  std::string pattern(leading_name(text));
  const std::string_view rest = from_first_word(text.substr(pattern.size()));
  if (pattern.empty() || (!rest.empty() && !rest.starts_with('('))) pattern += '*';
  const auto are_stars = [](char a, char b) { return a == '*' && b == '*'; };
  pattern.erase(std::unique(pattern.begin(), pattern.end(), are_stars), pattern.end());
  return pattern;
}

}  // namespace schemacheck::sources::python

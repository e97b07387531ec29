#include "registration/python/evaluator/operator_names.hpp"

#include <algorithm>

#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "semantic/python/operators.hpp"
#include "support/ascii.hpp"
#include "support/search.hpp"
#include "support/text.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

constexpr std::string_view extension_name = "{TORCH_EXTENSION_NAME}";
constexpr std::size_t max_namespace_bytes = 256;

bool is_gap_byte(char c) { return all_gaps.find(c) != std::string_view::npos; }

std::string_view from_first_word(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), [](char c) {
            return (support::is_word_part(c) || !support::is_ascii(c) || c == ':' || c == '.' ||
                    c == '-') &&
                   c != static_cast<char>(Gap::Inferred);
          })};
}

Text tail_of(const Text& text, std::size_t begin) {
  const Span rest{static_cast<std::uint32_t>(begin),
                  static_cast<std::uint32_t>(text.mapped.text().size())};
  return {text.mapped.part(rest), text.inferred};
}

std::optional<OperatorName> operator_named(const Modules& modules, const External& external,
                                           Location where) {
  Symbol symbol{
      .is = Symbol::Is::External, .dotted = external.name, .is_generated = external.is_generated};
  if (symbol.dotted.ends_with(".default")) symbol.dotted.resize(symbol.dotted.rfind('.'));
  const auto found = external_operator(modules, symbol, where);
  if (!found || found->is_attribute || contains(symbol.dotted, "(")) return std::nullopt;
  return OperatorName{placed_text(found->name.written.text(), where), found->name.library};
}

}  // namespace

bool starts_like_schema(std::string_view text) {
  text = from_first_word(text);
  const std::string_view name = leading_name(text);
  const std::string_view rest = from_first_word(text.substr(name.size()));
  return !name.empty() &&
         (rest.starts_with('(') || rest.starts_with(static_cast<char>(Gap::Inferred)));
}

bool looks_like_schema(std::string_view text) {
  return starts_like_schema(text) && (contains(text, "Tensor") || contains(text, "->"));
}

bool is_plainly_schema(std::string_view text) {
  constexpr std::string_view types[] = {"Tensor", "SymInt", "Scalar", "int[]"};
  return starts_like_schema(text) && contains(text, "->") && support::contains_any(text, types);
}

bool guess_is_library(std::string_view name) {
  const std::string lower = support::lower_case(name.substr(0, max_namespace_bytes));
  return lower.ends_with("lib") || contains(lower, "lib_") || contains(lower, "library");
}

bool guess_is_definer(std::string_view name) {
  return contains(name, "regist") || contains(name, "defin") || name.ends_with("_op");
}

std::string name_pattern_of(std::string_view text) {
  text = from_first_word(text);
  std::string pattern;
  for (const char c : leading_name(text)) {
    if (!is_gap_byte(c) || !pattern.ends_with('*')) pattern += is_gap_byte(c) ? '*' : c;
  }
  const bool is_cut = leading_name(text).size() < text.size() && !starts_like_schema(text);
  return pattern.empty() || (is_cut && !pattern.ends_with('*')) ? pattern + '*' : pattern;
}

LibraryNamespace namespace_of(const Text& text, Location where) {
  using enum LibraryNamespace::Kind;
  LibraryNamespace space{Literal, {}, where};
  for (const char c : text.mapped.text()) {
    if (c == static_cast<char>(Gap::FromBuild)) {
      space.kind = FromBuild;
      space.name += extension_name;
    } else if (is_gap_byte(c) || space.name.size() >= max_namespace_bytes) {
      return {.where = where};
    } else {
      space.name += c;
    }
  }
  return space.name.empty() ? LibraryNamespace{.where = where} : space;
}

NamedText read_name(Heap& heap, Value name) {
  name = heap.force(name);
  if (const auto* unknown = as<Unknown>(name); unknown != nullptr && !unknown->maker.empty()) {
    const auto* own = as<Text>(heap.force(unknown->argument));
    if (own != nullptr && own->mapped.text().find_first_of("(:") == std::string::npos) {
      return {*own, namespace_of(text_of(name), name->where)};
    }
  }
  const Text text = text_of(name);
  const std::string_view leading = leading_name(text.mapped.text());
  const std::size_t colons = leading.find("::");
  if (colons == std::string_view::npos || leading.find_first_of(all_gaps) > colons) return {text};
  const Text space{text.mapped.part({0, static_cast<std::uint32_t>(colons)})};
  return {tail_of(text, colons + 2), namespace_of(space, space.mapped.location())};
}

std::optional<OperatorName> operator_of(Heap& heap, Argument op, const LibraryNamespace& library) {
  const Value value = heap.force(op.value);
  if (value == nullptr) return std::nullopt;
  if (const auto* object = as<OperatorObject>(value)) {
    return object->name != nullptr ? std::optional(*object->name) : std::nullopt;
  }
  if (const auto* external = as<External>(value))
    return operator_named(heap.modules, *external, value->where);
  NamedText name = read_name(heap, value);
  if (name.text.mapped.text().find_first_of(all_gaps) != std::string::npos) return std::nullopt;
  return OperatorName{std::move(name.text.mapped), name.space.value_or(library)};
}

}  // namespace schemacheck::registration::python::evaluator

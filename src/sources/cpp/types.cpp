#include "sources/cpp/types.hpp"

#include <array>
#include <utility>

namespace schemacheck::sources::cpp {
namespace {

using Status = InferredType::Status;

constexpr unsigned deepest_type = 8;

/// A type name, and the schema type that it stands for, outermost kind first.
struct TypeName {
  std::string_view name;
  std::array<TypeKind, 3> kinds;
  std::size_t kind_count = 1;
};

constexpr auto plain_types = std::to_array<TypeName>({
    {"Tensor", {TypeKind::Tensor}},
    {"int64_t", {TypeKind::Int}},
    {"int8_t", {TypeKind::Int}},
    {"DeviceIndex", {TypeKind::Int}},
    {"double", {TypeKind::Float}},
    {"bool", {TypeKind::Bool}},
    {"Scalar", {TypeKind::Scalar}},
    {"SymInt", {TypeKind::SymInt}},
    {"SymBool", {TypeKind::SymBool}},
    {"ScalarType", {TypeKind::ScalarType}},
    {"Dtype", {TypeKind::ScalarType}},
    {"Layout", {TypeKind::Layout}},
    {"MemoryFormat", {TypeKind::MemoryFormat}},
    {"Device", {TypeKind::Device}},
    {"Storage", {TypeKind::Storage}},
    {"Stream", {TypeKind::Stream}},
    {"QScheme", {TypeKind::QScheme}},
    {"string", {TypeKind::Str}},
    {"string_view", {TypeKind::Str}},
    {"IValue", {TypeKind::Any}},
    {"void", {TypeKind::Tuple}},
    {"Generator", {TypeKind::Optional, TypeKind::Generator}, 2},
    {"IntArrayRef", {TypeKind::List, TypeKind::Int}, 2},
    {"SymIntArrayRef", {TypeKind::List, TypeKind::SymInt}, 2},
    {"TensorList", {TypeKind::List, TypeKind::Tensor}, 2},
    {"ITensorListRef", {TypeKind::List, TypeKind::Tensor}, 2},
    {"OptionalIntArrayRef", {TypeKind::Optional, TypeKind::List, TypeKind::Int}, 3},
    {"OptionalSymIntArrayRef", {TypeKind::Optional, TypeKind::List, TypeKind::SymInt}, 3},
});

/// The innermost kind holds the template's arguments.
constexpr auto template_types = std::to_array<TypeName>({
    {"optional", {TypeKind::Optional}},
    {"vector", {TypeKind::List}},
    {"ArrayRef", {TypeKind::List}},
    {"List", {TypeKind::List}},
    {"IListRef", {TypeKind::List}},
    {"array", {TypeKind::List}},
    {"OptionalArrayRef", {TypeKind::Optional, TypeKind::List}, 2},
    {"Dict", {TypeKind::Dict}},
    {"tuple", {TypeKind::Tuple}},
    {"complex", {TypeKind::Complex}},
});

bool is_refused_scalar(const Token& word) {
  return word.is_any({"int", "float", "size_t", "int16_t", "int32_t", "uint8_t", "uint16_t",
                      "uint32_t", "uint64_t"});
}

bool is_number_modifier(const Token& word) {
  return word.is_any({"long", "short", "signed", "unsigned"});
}

InferredType nest(const TypeName& name, std::vector<InferredType> elements) {
  InferredType type{Status::Known, name.kinds[name.kind_count - 1], std::move(elements)};
  for (std::size_t i = name.kind_count - 1; i-- > 0;) type = {Status::Known, name.kinds[i], {type}};
  return type;
}

const TypeName* find_type(std::span<const TypeName> table, const Token& word) {
  const auto found = std::find_if(table.begin(), table.end(),
                                  [&](const TypeName& type) { return word.is(type.name); });
  return found == table.end() ? nullptr : &*found;
}

Tokens without_qualifiers(Tokens tokens) {
  while (!tokens.empty() && tokens[0].is_any({"const", "typename", "::"}))
    tokens = tokens.subspan(1);
  while (!tokens.empty() && tokens.back().is_any({"const", "&"}))
    tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

InferredType infer(Tokens tokens, const Shadowed& shadowed, unsigned depth);

InferredType infer_template(const TypeName& name, Tokens arguments, const Shadowed& shadowed,
                            unsigned depth) {
  std::vector<InferredType> elements;
  for (const Tokens argument : split_at_commas(arguments, Angles::Nest)) {
    if (!argument.empty() && argument.back().is("...")) return {};
    elements.push_back(infer(argument, shadowed, depth + 1));
  }
  const TypeKind kind = name.kinds[name.kind_count - 1];
  if (kind == TypeKind::Complex) elements.clear();
  if (kind == TypeKind::List || kind == TypeKind::Optional) elements.resize(1);
  if (kind == TypeKind::Optional && elements[0].is(TypeKind::Optional)) return elements[0];
  return nest(name, std::move(elements));
}

InferredType infer(Tokens tokens, const Shadowed& shadowed, unsigned depth) {
  tokens = without_qualifiers(tokens);
  if (tokens.empty() || depth > deepest_type || shadowed.contains(tokens[0].text)) return {};
  while (tokens.size() > 2 && tokens[1].is("::") &&
         tokens[0].is_any({"std", "at", "c10", "torch", "stable", "headeronly"})) {
    tokens = tokens.subspan(2);
  }
  if (tokens.size() == 1) {
    if (is_refused_scalar(tokens[0])) return {Status::Refused};
    const TypeName* name = find_type(plain_types, tokens[0]);
    return name ? nest(*name, {}) : InferredType{};
  }
  const TypeName* name = find_type(template_types, tokens[0]);
  if (!name || tokens.size() < 3 || !tokens[1].is("<") || after_group(tokens, 1) != tokens.size()) {
    return {};
  }
  return infer_template(*name, tokens.subspan(2, tokens.size() - 3), shadowed, depth);
}

Declared declare(Tokens type, const Shadowed& shadowed) {
  Declared declared{infer(type, shadowed, 0), spelling_of(type), {}, span_of(type)};
  for (const Token& token : type) {
    declared.is_const = declared.is_const || token.is("const");
    declared.is_vector = declared.is_vector || token.is_any({"vector", "List", "array"});
  }
  declared.is_reference = !type.empty() && type.back().is("&");
  return declared;
}

/// Drops `[[maybe_unused]]` and macros such as `C10_UNUSED` from the start.
Tokens without_attributes(Tokens tokens) {
  while (tokens.size() > 2) {
    if (tokens[0].is("[")) {
      tokens = tokens.subspan(after_group(tokens, 0));
    } else if (tokens[0].mentions("UNUSED") && tokens[1].is_word()) {
      tokens = tokens.subspan(1);
    } else {
      break;
    }
  }
  return tokens;
}

}  // namespace

bool is_type_name(const Token& word) {
  return find_type(plain_types, word) != nullptr || find_type(template_types, word) != nullptr;
}

std::optional<Declared> read_parameter(Tokens tokens, const Shadowed& shadowed) {
  const auto is_default = [](const Token& token) { return token.is("="); };
  tokens = tokens.first(std::find_if(tokens.begin(), tokens.end(), is_default) - tokens.begin());
  tokens = without_attributes(tokens);
  const auto hides_the_count = [](const Token& token) {
    return token.is_any({"...", "{"}) || token.is_edge() || token.kind == TokenKind::Template;
  };
  if (tokens.empty() || std::any_of(tokens.begin(), tokens.end(), hides_the_count) ||
      (tokens[0].looks_like_macro() && (tokens.size() == 1 || tokens[1].is("("))) ||
      (tokens.size() > 2 && tokens.back().looks_like_macro() && tokens.last(2)[0].is_word())) {
    return std::nullopt;
  }
  const bool is_named = without_qualifiers(tokens).size() > 1 && tokens.back().is_word() &&
                        !tokens.back().is_any({"const", "int", "double"}) &&
                        !tokens.last(2)[0].is("::");
  Declared declared = declare(tokens.first(tokens.size() - (is_named ? 1 : 0)), shadowed);
  if (is_named) declared.name = tokens.back().text;
  declared.span = span_of(tokens);
  return declared;
}

Declared read_return_type(Tokens head, const Shadowed& shadowed) {
  while (!head.empty() && head.back().is_any({"static", "inline", "constexpr"})) {
    head = head.first(head.size() - 1);
  }
  std::size_t start = head.size();
  while (start > 0 && head[start - 1].is_any({"&", "const"})) --start;
  for (int depth = 0; start > 0 && (depth > 0 || head[start - 1].is(">")); --start) {
    depth += int{head[start - 1].is(">")} - int{head[start - 1].is("<")};
  }
  if (start == 0) return {};
  --start;
  while (start > 1 && head[start - 1].is("::") && head[start - 2].is_word() &&
         !head[start - 2].is_any({"static", "inline", "const"})) {
    start -= 2;
  }
  if (start > 0 && (is_number_modifier(head[start - 1]) || head[start - 1].is("::"))) return {};
  return declare(head.subspan(start), shadowed);
}

}  // namespace schemacheck::sources::cpp

#pragma once

#include <optional>
#include <string>

#include "registration/cpp/names.hpp"

/// The few shapes of expression that registrations are made of.
namespace schemacheck::registration::cpp {

/// `a::b::name<...>(arguments)`, where only the name is required.
struct Reference {
  Name name;
  Tokens path;  // the name's tokens, without the last template arguments
  Tokens template_arguments{};
  std::optional<Tokens> arguments{};

  [[nodiscard]] const Token& last() const { return path.back(); }
};

std::optional<Reference> as_reference(Tokens tokens);
Tokens without_parentheses(Tokens tokens);

/// Strips `torch::schema(text, ...)`, `TORCH_SELECTIVE_SCHEMA(text)` and parentheses.
Tokens unwrap_text(Tokens tokens);
/// The string literal inside those wrappers, if there is one.
std::optional<MappedText> static_text(Tokens expression);
/// The same, or the text of the constant that the expression names.
std::optional<MappedText> text_of(const Files& files, const Context& context, Tokens expression);
/// What an expression that computes a schema shows of its name, with `*` for each unknown part.
std::string name_pattern_of(Tokens expression);

}  // namespace schemacheck::registration::cpp

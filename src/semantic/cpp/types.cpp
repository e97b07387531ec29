#include "semantic/cpp/types.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "syntax/cpp/variable.hpp"

namespace schemacheck::semantic::cpp {
namespace {

using syntax::cpp::Token;
using syntax::cpp::Tokens;

constexpr unsigned deepest_type = 16;
constexpr std::size_t longest_resolved_type = 1024;

/// No project's alias hides these, so they need no search.
bool is_from_library(const Name& name) {
  const std::string_view first = name.parts[0];
  return name.parts.size() > 1
             ? first == "std" || first == "at" || first == "c10" || first == "torch"
             : first == "int64_t" || first == "int32_t" || first == "size_t";
}

class TypeResolver {
 public:
  /// Where a type is spelt, with the arguments of the alias template that it is in.
  struct Instance {
    Context context;
    std::span<const std::string> arguments{};
    unsigned depth = 0;
  };

  explicit TypeResolver(const Files& files) : resolver_(files) {}

  DeclaredType resolve(Tokens tokens, const Instance& instance) {
    DeclaredType type;
    if (instance.depth > deepest_type) return unknown("");
    for (std::size_t i = 0; i < tokens.size() && type.resolved.size() <= longest_resolved_type;) {
      const Token& token = tokens[i];
      if (token.is_uncertain) return unknown(token.text);
      if (starts_name(tokens, i)) {
        append(type, resolve_name(tokens, i, instance));
        continue;
      }
      ++i;
      if (token.is("const")) {
        type.is_const = type.is_const || !type.is_pointer;
      } else if (token.is_any({"&", "&&"})) {
        type.is_reference = true;
      } else if (!is_ignored(token)) {
        append(type, {.resolved = std::string(token.text), .is_pointer = token.is("*")});
      }
    }
    if (type.resolved.size() > longest_resolved_type) return unknown("");
    return type;
  }

 private:
  static DeclaredType unknown(std::string_view name) {
    return {.resolved = fmt::format("?{}", name)};
  }

  static bool is_ignored(const Token& token) {
    return token.is_any({"volatile", "typename", "struct", "class", "enum", "mutable", "restrict",
                         "__restrict", "__restrict__", "__grid_constant__"});
  }

  static bool starts_name(Tokens tokens, std::size_t i) {
    if (tokens[i].is("::")) return i + 1 < tokens.size() && tokens[i + 1].is_word();
    return tokens[i].is_word() && !is_fundamental(tokens[i]) && !is_ignored(tokens[i]) &&
           !tokens[i].is("const");
  }

  static void append(DeclaredType& type, const DeclaredType& part) {
    if (!type.resolved.empty() && part.resolved != "*") type.resolved += ' ';
    type.resolved += part.resolved;
    type.is_const = part.is_const || (type.is_const && (!part.is_pointer || part.resolved == "*"));
    type.is_pointer = type.is_pointer || part.is_pointer;
    type.is_reference = type.is_reference || part.is_reference;
  }

  DeclaredType resolve_name(Tokens tokens, std::size_t& position, const Instance& instance) {
    const std::size_t start = position;
    const Name name = read_name(tokens, position);
    const Tokens written = tokens.subspan(start, position - start);
    const auto last = std::ranges::find(written, name.parts.back().data(),
                                        [](const Token& token) { return token.text.data(); });
    std::vector<std::string> arguments;
    if (written.end() - last > 2) {
      const Tokens list(last + 2, written.end() - 1);
      for (const Tokens argument : split_at_commas(list, syntax::cpp::Angles::Nest)) {
        const DeclaredType type =
            resolve(argument, {instance.context, instance.arguments, instance.depth + 1});
        arguments.push_back(fmt::format("{}{}{}", type.is_const ? "const " : "", type.resolved,
                                        type.is_reference ? "&" : ""));
      }
    }
    const std::span<const std::string_view> parameters = instance.context.template_parameters;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(parameters, name.parts[0]) - parameters.begin());
    if (name.parts.size() == 1 && index < std::min(parameters.size(), instance.arguments.size())) {
      return {.resolved = instance.arguments[index]};
    }
    return look_up(name, arguments, last + 1 != written.end(), instance);
  }

  DeclaredType look_up(const Name& name, std::span<const std::string> arguments, bool has_angles,
                       const Instance& instance) {
    const std::string suffix = has_angles ? fmt::format("<{}>", fmt::join(arguments, ", ")) : "";
    const LookupResult lookup =
        is_from_library(name) ? LookupResult{.external = name}
                              : resolver_.find(instance.context, name, Resolver::Wanted::Types);
    if (!lookup.external.parts.empty()) return {.resolved = lookup.external.text() + suffix};
    std::optional<DeclaredType> agreed;
    for (const Declaration* declaration : lookup.found) {
      DeclaredType type;
      const bool takes_arguments =
          declaration->is(DeclarationKind::Alias) && declaration->head.is_template;
      if (declaration->is(DeclarationKind::Alias)) {
        type =
            resolve(declaration->head.type,
                    {context_in(*declaration),
                     arguments.first(takes_arguments ? arguments.size() : 0), instance.depth + 1});
      } else {
        type.resolved.append("::").append(declaration->qualified_name());
      }
      if (!takes_arguments) type.resolved += suffix;
      if (agreed && agreed->resolved != type.resolved) return unknown(name.text());
      agreed = std::move(type);
    }
    return agreed ? *std::move(agreed) : unknown(name.text());
  }

  Resolver resolver_;
};

}  // namespace

DeclaredType declared_type(const Files& files, const Context& context, Tokens type) {
  if (type.empty()) return {};
  DeclaredType declared = TypeResolver(files).resolve(type, {context});
  declared.spelling = spelling_of(type);
  declared.where = location_of(type);
  return declared;
}

}  // namespace schemacheck::semantic::cpp

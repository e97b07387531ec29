#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/cpp/name.hpp"
#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// What the tokens before a `;` or a `{` declare. Attributes, and unresolved macros, may
/// stand anywhere among them.
struct Head {
  enum class Kind : std::uint8_t {
    Other,
    Namespace,
    Linkage,  // `extern "C"`
    Class,    // also a union or an enumeration
    Function,
    Alias,  // also `using a::b` and `namespace a = b`
    UsingNamespace,
    Variable,
    Constant,  // a `const` variable or an enumerator, which only an outline tells apart
  };

  Kind kind = Kind::Other;
  Name name{};  // with its written qualifiers
  Location where{};
  /// A function's result, an alias's target, a class's bases, or all the tokens of a variable.
  Tokens type{};
  Tokens parameters{};
  Tokens initialisers{};        // of a constructor, from the `:`; or a constant's value
  Tokens template_list{};       // inside its own `template <...>`
  Tokens template_arguments{};  // of a specialisation
  std::vector<std::string_view> template_parameters{};  // the innermost list first
  bool is_template = false;
  bool is_specialisation = false;
  bool is_static = false;
  bool is_virtual = false;
  bool is_friend = false;
  bool is_typedef = false;
  bool is_enumeration = false;
  bool is_union = false;
  bool is_scoped = false;  // an `enum class`
  bool is_global = false;  // `__global__`
  bool is_device = false;  // `__device__`
};

struct TemplateParameter {
  std::string_view name;  // empty if it has none
  bool is_pack = false;
  Tokens default_value{};
};

Head read_head(Tokens tokens);
std::vector<TemplateParameter> read_template_parameters(Tokens list);

/// The type at the end of what stands before a function's name, or no tokens.
Tokens trailing_type(Tokens tokens);

}  // namespace schemacheck::syntax::cpp

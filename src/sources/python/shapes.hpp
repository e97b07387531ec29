#pragma once

#include <string>
#include <string_view>

/// Guesses from spelling, for code whose imports do not say what a call is.
namespace schemacheck::sources::python {

/// `c` for `a.b.c`.
constexpr std::string_view last_name(std::string_view dotted) {
  return dotted.substr(dotted.rfind('.') + 1);
}

/// Whether the text starts like `ns::name.overload(`, where `*` stands for unknown text.
bool starts_like_schema(std::string_view text);
/// The same, and it goes on to mention `Tensor` or `->`. It may well be broken.
bool looks_like_schema(std::string_view text);
/// The same, and it has both an arrow and a type of PyTorch's, so it is nothing else.
bool is_plainly_schema(std::string_view text);

/// `lib`, `_MY_LIBRARY`, `opsLib`...
bool sounds_like_library(std::string_view name);
/// `register_op`, `define_kernel`, `backend_op`...
bool sounds_like_definer(std::string_view name);

/// What a partly known schema tells of its name, with `*` for the rest.
std::string name_pattern_of(std::string_view text);

}  // namespace schemacheck::sources::python

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/native/native.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules::native {
namespace {

// The `add` of `__add__`; empty for any other form of name.
std::string_view dunder_word(std::string_view name) {
  if (name.size() < 5 || !name.starts_with("__") || !name.ends_with("__")) return {};
  const std::string_view word = name.substr(2, name.size() - 4);
  return contains(word, "_") ? std::string_view{} : word;
}

bool is_augmented_assignment(std::string_view word) {
  return is_one_of(word, {"iadd", "isub", "imul", "idiv", "imod", "ipow", "ilshift", "irshift",
                          "iand", "ixor", "ior"});
}

}  // namespace

NameParts check_name(Context& context) {
  const std::string_view whole =
      context.text({context.schema.span().begin, context.schema.arguments_span().begin});
  const std::size_t dot = whole.find('.');
  NameParts name{whole.substr(0, dot)};
  if (dot != std::string_view::npos) name.overload = whole.substr(dot + 1);
  const std::size_t colons = name.base.rfind("::");
  if (colons != std::string_view::npos) name.base.remove_prefix(colons + 2);

  const std::string_view word = dunder_word(name.base);
  name.is_inplace = word.empty() ? name.base.ends_with('_') : is_augmented_assignment(word);
  const auto refuse = [&](std::string_view why) {
    return context.report(
        "native-name", span_of(context, name.base),
        fmt::format("torchgen refuses the name {}: {}", support::quote(name.base), why));
  };
  if (name.base.ends_with("_out")) {
    refuse("it adds `_out` itself").help("drop the suffix and name the overload `out`");
  } else if (word.starts_with('i') && !name.is_inplace) {
    refuse("`__i` starts only an augmented assignment, such as `__iadd__`");
  } else if (name.base.ends_with("_functional_")) {
    refuse("a functional variant cannot be in-place");
  }
  return name;
}

}  // namespace schemacheck::detail::rules::native

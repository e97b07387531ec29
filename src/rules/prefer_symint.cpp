#include <cstdint>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
namespace {

bool is_named_like_a_size(std::string_view name) {
  const std::string_view last_word = name.substr(name.rfind('_') + 1);
  return is_one_of(last_word, {"size", "sizes", "shape", "length", "len", "seqlen", "numel", "rows",
                               "cols", "columns", "width", "height"});
}

}  // namespace

void check_prefer_symint(Context& context) {
  constexpr std::string_view plain = "int";
  for (const Argument argument : context.arguments) {
    const Type base = base_type(argument.type());
    if (base.kind() != TypeKind::Int || !base.spelling().starts_with(plain)) continue;
    if (!is_named_like_a_size(argument.name())) continue;
    const Span word{base.span().begin, base.span().begin + std::uint32_t{plain.size()}};
    context
        .report(
            "prefer-symint", word,
            fmt::format("{} looks like a size, but is an `int`", support::quote(argument.name())))
        .help("write `SymInt`, so that `torch.compile` can keep it symbolic")
        .guess(word, "SymInt");
  }
}

}  // namespace schemacheck::lint

#include <cstdint>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule prefer_symint_rule{
    .code = "prefer-symint",
    .group = "style",
    .severity = Severity::Warning,
    .on_by_default = false,
    .summary = "`int` for an argument named like a size",
    .harm =
        "`torch.compile` turns a size passed as `int` into a constant, and compiles again for "
        "each new value. `SymInt` stays symbolic, and the same `int64_t` kernel still matches it.",
    .bad = "lab::stretch(Tensor x, int new_length) -> Tensor",
    .good = "lab::stretch(Tensor x, SymInt new_length) -> Tensor",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect.",
};

namespace {

bool is_named_like_a_size(std::string_view name) {
  const std::string_view last_word = name.substr(name.rfind('_') + 1);
  return is_one_of(last_word, {"size", "sizes", "shape", "length", "len", "seqlen", "numel", "rows",
                               "cols", "columns", "width", "height"});
}

}  // namespace

void check_prefer_symint(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom) return;
  constexpr std::string_view plain = "int";
  for (const Argument argument : subject.arguments) {
    const Type base = base_type(argument.type());
    if (base.kind() != TypeKind::Int || !base.spelling().starts_with(plain)) continue;
    if (!is_named_like_a_size(argument.name())) continue;
    const Span word{base.span().begin, base.span().begin + std::uint32_t{plain.size()}};
    reporter
        .report(word, fmt::format("{} looks like a size, but is an `int`",
                                  support::quote(argument.name())))
        .help("write `SymInt`, so that `torch.compile` can keep it symbolic")
        .guess(word, "SymInt");
  }
}

}  // namespace schemacheck::detail::rules

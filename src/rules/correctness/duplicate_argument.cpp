#include <bitset>
#include <cstddef>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_argument_rule{
    .code = "duplicate-argument",
    .group = "correctness",
    .summary = "One argument name, or one return name, written twice",
    .harm =
        "The operator registers, but any call that names the first of the two raises. That "
        "includes the call that `torch.compile` makes to an operator that writes.",
    .bad = "lab::crop(Tensor image, int top, int top) -> Tensor",
    .good = "lab::crop(Tensor image, int top, int left) -> Tensor",
};

namespace {

// A cheap proof, for most schemas, that all names differ.
bool may_repeat_a_name(Range<Argument> slots) {
  std::bitset<512> seen;
  for (const Argument slot : slots) {
    const std::string_view name = slot.name();
    if (name.empty()) continue;
    const auto byte = [&](std::size_t at) {
      return std::size_t{static_cast<unsigned char>(name[at])};
    };
    const std::size_t size = name.size();
    const std::size_t hash =
        (size * 97 + byte(0) * 31 + byte(size / 2) * 13 + byte(size - 1)) % 512;
    if (seen[hash]) return true;
    seen[hash] = true;
  }
  return false;
}

void check_distinct_names(Range<Argument> slots, std::string_view noun, Reporter& reporter) {
  if (slots.size() < 2 || !may_repeat_a_name(slots)) return;
  NameIndex names;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!slots[i].name().empty()) names.add({slots[i].name(), slots[i].name_span(), i});
  }
  names.sort();
  names.for_each_repeat([&](const Name& first, const Name& repeat) {
    reporter
        .report(repeat.span, fmt::format("two {} are named {}", noun, support::quote(repeat.text)))
        .note("the name is first used here", first.span)
        .help("rename one of them");
  });
}

}  // namespace

void check_duplicate_argument(const Subject& subject, Reporter& reporter) {
  check_distinct_names(subject.arguments, "arguments", reporter);
  check_distinct_names(subject.returns, "returns", reporter);
}

}  // namespace schemacheck::detail::rules

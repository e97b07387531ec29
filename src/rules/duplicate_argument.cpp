#include <bitset>
#include <cstddef>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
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

void check_distinct_names(Context& context, Range<Argument> slots, std::string_view noun) {
  if (slots.size() < 2 || !may_repeat_a_name(slots)) return;
  NameIndex names;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!slots[i].name().empty()) names.add({slots[i].name(), slots[i].name_span(), i});
  }
  names.sort();
  names.for_each_repeat([&](const Name& first, const Name& repeat) {
    context
        .report("duplicate-argument", repeat.span,
                fmt::format("two {} are named {}", noun, support::quote(repeat.text)))
        .note("the name is first used here", first.span)
        .help("rename one of them");
  });
}

}  // namespace

void check_duplicate_argument(Context& context) {
  check_distinct_names(context, context.arguments, "arguments");
  check_distinct_names(context, context.returns, "returns");
}

}  // namespace schemacheck::lint

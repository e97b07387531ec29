#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "rules/catalog/calls.hpp"
#include "rules/catalog/compatibility.hpp"
#include "rules/catalog/compile.hpp"
#include "rules/catalog/correctness.hpp"
#include "rules/catalog/kernel.hpp"
#include "rules/catalog/native.hpp"
#include "rules/catalog/parse.hpp"
#include "rules/catalog/registration.hpp"
#include "rules/catalog/style.hpp"
#include "rules/catalog/suppression.hpp"

namespace schemacheck::catalog {

template <std::size_t... Sizes>
constexpr auto join_groups(const Rule (&... groups)[Sizes]) {
  std::array<Rule, (Sizes + ...)> joined{};
  auto next = joined.begin();
  ((next = std::copy_n(groups, Sizes, next)), ...);
  return joined;
}

inline constexpr auto rule_table =
    join_groups(parse_rules, correctness_rules, compile_rules, registration_rules, kernel_rules,
                calls_rules, native_rules, style_rules, suppression_rules, compatibility_rules);
static_assert(rule_table.size() <= 256, "a RuleSet has 256 bits");

}  // namespace schemacheck::catalog

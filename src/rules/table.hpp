#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <schemacheck/rules.hpp>

#include "rules/compatibility/rows.hpp"
#include "rules/file_rows.hpp"
#include "rules/native/rows.hpp"
#include "rules/parse/rows.hpp"
#include "rules/suppression/rows.hpp"

// Not `schemacheck::rules`, which is a function.
namespace schemacheck::detail::rules {

inline constexpr std::string_view groups[] = {
    "parse", "correctness", "compile", "registration", "kernel",
    "calls", "native",      "style",   "suppression",  "compatibility"};

template <std::size_t... Sizes>
constexpr auto join_by_group(const Rule (&... tables)[Sizes]) {
  std::array<Rule, (Sizes + ...)> joined{};
  auto next = joined.begin();
  for (const std::string_view group : groups) {
    const auto is_member = [&](const Rule& rule) { return rule.group == group; };
    ((next = std::copy_if(tables, tables + Sizes, next, is_member)), ...);
  }
  return joined;
}

inline constexpr auto rule_table =
    join_by_group(parse_rules, file_rules, native_rules, suppression_rules, compatibility_rules);
static_assert(!rule_table.back().code.empty(), "a rule is in an unknown group");
static_assert(rule_table.size() <= 256, "a RuleSet has 256 bits");

/// Throws for an unknown code.
constexpr std::size_t position_of(std::string_view code) {
  std::size_t position = 0;
  while (rule_table.at(position).code != code) ++position;
  return position;
}

/// A rule's row, found from its code at compile time. An unknown code does not compile.
struct RuleId {
  consteval RuleId(const char* code) : position(position_of(code)) {}

  std::size_t position;
};

}  // namespace schemacheck::detail::rules

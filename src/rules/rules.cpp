#include <schemacheck/rules.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "rules/table.hpp"

namespace schemacheck {
namespace {

using detail::rules::rule_table;

constexpr std::string_view code_at(std::uint8_t position) { return rule_table[position].code; }

constexpr auto positions_by_code = [] {
  std::array<std::uint8_t, rule_table.size()> positions{};
  std::iota(positions.begin(), positions.end(), std::uint8_t{0});
  std::sort(positions.begin(), positions.end(),
            [](std::uint8_t a, std::uint8_t b) { return code_at(a) < code_at(b); });
  return positions;
}();
static_assert(std::adjacent_find(positions_by_code.begin(), positions_by_code.end(),
                                 [](std::uint8_t a, std::uint8_t b) {
                                   return code_at(a) == code_at(b);
                                 }) == positions_by_code.end(),
              "two rules have one code");

using RuleBits = std::bitset<256>;

RuleBits rules_named(std::string_view name) {
  RuleBits named;
  for (std::size_t i = 0; i < rule_table.size(); ++i) {
    named[i] = name == "all" || name == rule_table[i].code || name == rule_table[i].group;
  }
  return named;
}

// In words, because a bitset cannot be filled in a constant expression before C++23.
constexpr auto default_words = [] {
  std::array<std::uint64_t, 4> words{};
  for (std::size_t i = 0; i < rule_table.size(); ++i) {
    if (rule_table[i].on_by_default) words[i / 64] |= std::uint64_t{1} << (i % 64);
  }
  return words;
}();

}  // namespace

std::span<const Rule> rules() noexcept { return rule_table; }

const Rule* find_rule(std::string_view code) noexcept {
  const auto found = std::partition_point(positions_by_code.begin(), positions_by_code.end(),
                                          [&](std::uint8_t at) { return code_at(at) < code; });
  const bool known = found != positions_by_code.end() && code_at(*found) == code;
  return known ? &rule_table[*found] : nullptr;
}

RuleSet RuleSet::defaults() noexcept {
  RuleSet set;
  for (std::size_t i = 0; i < default_words.size(); ++i) {
    set.enabled_ |= RuleBits(default_words[i]) << (i * 64);
  }
  return set;
}

bool RuleSet::enable(std::string_view name) noexcept {
  const RuleBits named = rules_named(name);
  enabled_ |= named;
  return named.any();
}

bool RuleSet::disable(std::string_view name) noexcept {
  const RuleBits named = rules_named(name);
  enabled_ &= ~named;
  return named.any();
}

bool RuleSet::contains(std::string_view code) const noexcept {
  const Rule* rule = find_rule(code);
  return rule != nullptr && contains_at(static_cast<std::size_t>(rule - rule_table.data()));
}

}  // namespace schemacheck

#include "settings/rule_names.hpp"

#include <algorithm>

#include <schemacheck/rules.hpp>

#include <fmt/format.h>

#include "support/suggest.hpp"

namespace schemacheck::settings {

bool is_code_or_group(std::string_view name) {
  return std::any_of(rules().begin(), rules().end(),
                     [&](const Rule& rule) { return rule.code == name || rule.group == name; });
}

std::string_view group_of(std::string_view code) {
  const Rule* rule = find_rule(code);
  return rule != nullptr ? rule->group : "other";
}

std::string rule_hint(std::string_view unknown) {
  support::Suggester suggester(unknown);
  for (const Rule& rule : rules()) {
    suggester.consider(rule.code);
    suggester.consider(rule.group);
  }
  const std::optional<std::string_view> nearest = suggester.best();
  return nearest ? fmt::format("did you mean `{}`?", *nearest) : "`schemacheck rules` lists them";
}

}  // namespace schemacheck::settings

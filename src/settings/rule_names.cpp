#include "settings/rule_names.hpp"

#include <algorithm>

#include <schemacheck/rules.hpp>

#include <fmt/format.h>

#include "support/suggest.hpp"

namespace schemacheck::settings {

std::vector<std::string_view> split_names(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    std::string_view name = text.substr(0, text.find(','));
    text.remove_prefix(std::min(name.size() + 1, text.size()));
    name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
    names.push_back(name.substr(0, name.find_last_not_of(" \t") + 1));
  }
  return names;
}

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

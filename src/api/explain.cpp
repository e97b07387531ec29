#include <memory>
#include <stdexcept>

#include <schemacheck/checker.hpp>
#include <schemacheck/rules.hpp>

#include "api/inputs.hpp"
#include "api/renderer.hpp"
#include "report/rules.hpp"
#include "settings/rule_names.hpp"
#include "support/quote.hpp"

namespace schemacheck {
namespace api {
namespace {

void write_rules(const report::Stream& out, const std::optional<std::string>& name) {
  if (const Rule* rule = name ? find_rule(*name) : nullptr) {
    return report::write_explanation(out, *rule);
  }
  std::vector<Rule> chosen(rules().begin(), rules().end());
  std::erase_if(chosen, [&](const Rule& rule) { return name && rule.group != *name; });
  report::write_rule_table(out, chosen);
}

}  // namespace
}  // namespace api

BasicReport Checker::explain(const std::optional<std::string>& code_or_group) const try {
  // The rules are the same in every project, so no settings file is looked for.
  settings::Choices choices = api::choices_of(options_);
  choices.isolated = choices.isolated || choices.config.empty();
  const auto renderer = std::make_shared<BasicReport::Renderer>();
  renderer->settings = api::load_settings(choices, {});
  if (code_or_group && !settings::is_code_or_group(*code_or_group)) {
    throw std::runtime_error(fmt::format("unknown rule {}; {}", support::quote(*code_or_group),
                                         settings::rule_hint(*code_or_group)));
  }
  renderer->write = [code_or_group](const report::Stream& out, const report::Stream&) {
    api::write_rules(out, code_or_group);
  };
  return {.passed = true, .renderer = renderer};
} catch (const std::runtime_error& error) {
  return {.failures = {error.what()}};
}

}  // namespace schemacheck

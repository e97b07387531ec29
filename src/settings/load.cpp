#include "settings/load.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "settings/options.hpp"
#include "settings/rule_names.hpp"
#include "settings/settings_file.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace schemacheck::settings {
namespace {

void require_option(std::string_view key) {
  support::Suggester suggester(key);
  for (const Option& option : options()) {
    if (option.key == key) return;
    suggester.consider(option.key);
  }
  const std::optional<std::string_view> nearest = suggester.best();
  throw std::runtime_error(
      fmt::format("unknown setting {}{}", support::quote(key),
                  nearest ? fmt::format("; did you mean `{}`?", *nearest) : ""));
}

void apply_values(const Option& option, const std::vector<std::string>& values,
                  Settings& settings) {
  if (option.prepare != nullptr) option.prepare(settings);
  try {
    for (const std::string& value : values) {
      if (option.kind != Option::Kind::Names) {
        option.apply(settings, value);
        continue;
      }
      for (const std::string_view name : support::split(value, ",")) option.apply(settings, name);
    }
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("invalid `--{}`: {}", option.key, error.what()));
  }
}

}  // namespace

Settings load(const Choices& choices, const std::vector<std::string>& paths) {
  for (const auto& choice : choices.values) require_option(choice.first);
  Settings settings = default_settings();
  if (!choices.config.empty()) {
    if (choices.isolated)
      throw std::runtime_error("`--config` and `--isolated` exclude each other");
    apply_file(choices.config, settings);
  } else if (!choices.isolated) {
    apply_nearest_file(paths, settings);
  }
  for (const Option& option : options()) {
    const auto given = choices.values.find(option.key);
    if (given != choices.values.end()) apply_values(option, given->second, settings);
  }
  return settings;
}

}  // namespace schemacheck::settings

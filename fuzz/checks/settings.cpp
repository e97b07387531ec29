#include <stdexcept>
#include <string>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "settings/settings_file.hpp"
#include "workspace/gitignore.hpp"

namespace schemacheck::fuzz {
namespace {

void require_usable(const settings::Settings& settings, std::string_view text) {
  require(settings.jobs > 0, "there is a thread to work on");
  require(settings.parse.torch.oldest <= settings.parse.torch.newest, "releases are in order");
  for (const settings::Allowance& allowance : settings.allow_breaking) {
    require_span(allowance.span, text, allowance.pattern);
  }
}

/// `exclude` takes the syntax of `.gitignore`, where the last pattern that matches decides.
void require_last_pattern_wins(std::string_view patterns) {
  workspace::IgnoreRules rules;
  rules.add(patterns);
  const std::vector<std::string_view> path = workspace::split_path("src/a b/[x]/ops.cpp");
  const workspace::IgnoreRules::Verdict verdict = rules.match(path, false);
  rules.add("other.py");
  require(rules.match(path, false) == verdict, "a pattern that does not match changes nothing");
  rules.add("!ops.*");
  require(rules.match(path, false) == workspace::IgnoreRules::Verdict::Kept, "the last match wins");
}

}  // namespace

void check_settings(std::string_view input) {
  const std::string path = take_variant(input) % 2 == 0 ? "schemacheck.toml" : "pyproject.toml";
  require_last_pattern_wins(input);
  settings::Settings settings;
  try {
    settings::apply_text(input, path, settings);
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    require(message.find(path) != std::string_view::npos, "a refusal names the file", message);
    return;
  }
  require_usable(settings, input);
}

}  // namespace schemacheck::fuzz

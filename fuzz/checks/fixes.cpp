#include <algorithm>
#include <string>

#include <schemacheck/parse.hpp>
#include <schemacheck/validate.hpp>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"

namespace schemacheck::fuzz {
namespace {

struct Examined {
  std::string text;
  bool parses = false;
  std::vector<Diagnostic> diagnostics;

  [[nodiscard]] std::ptrdiff_t errors() const {
    return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity);
  }
};

Examined examine(std::string text, unsigned variant) {
  const ParseOptions options = parse_options_of(variant);
  ValidateOptions rules{.torch = options.torch,
                        .library_namespace = variant % 3 == 0 ? "lab" : "",
                        .has_out_tag = variant == 8 || variant == 5,
                        .has_inplace_tag = variant == 9 || variant == 5};
  rules.rules.enable("all");
  ParseResult parsed = parse(text, options);
  const bool parses = parsed.has_value();
  std::vector<Diagnostic> found =
      parses ? validate(*parsed, rules) : std::move(parsed).diagnostics();
  for (const Diagnostic& diagnostic : found) require_diagnostic(diagnostic, text);
  return {std::move(text), parses, std::move(found)};
}

std::string with_fix(std::string text, const Fix& fix) {
  for (auto edit = fix.edits.rbegin(); edit != fix.edits.rend(); ++edit) {
    text.replace(edit->span.begin, edit->span.size(), edit->text);
  }
  return text;
}

void require_no_harm(const Examined& before, const Diagnostic& mended, const Examined& after) {
  const std::string evidence = mended.message + "\nfixed: " + after.text;
  require(after.text != before.text, "a fix changes the text", evidence);
  // A repair may push a schema over a limit, which is no fault of the repair.
  const bool is_over_limit = std::ranges::any_of(after.diagnostics, [](const Diagnostic& error) {
    return error.code.find("-too-") != std::string_view::npos;
  });
  if (!mended.fix->safe || !before.parses || is_over_limit) return;
  require(after.parses, "a safe fix keeps a schema parsing", evidence);
  require(after.errors() <= before.errors(), "a safe fix adds no error", evidence);
}

}  // namespace

void check_fixes(std::string_view input) {
  const unsigned variant = take_variant(input);
  Examined current = examine(std::string(input), variant);
  // One fix at a time, from the front or from the back, as an editor applies them.
  const bool is_from_back = input.size() % 2 == 1;
  for (std::size_t steps_left = 16 + 2 * input.size();; --steps_left) {
    if (is_from_back) std::ranges::reverse(current.diagnostics);
    const auto next = std::ranges::find_if(current.diagnostics, [](const Diagnostic& diagnostic) {
      return diagnostic.fix.has_value();
    });
    if (next == current.diagnostics.end()) return;
    require(steps_left > 0, "fixes settle", next->message + "\nso far: " + current.text);
    Examined fixed = examine(with_fix(current.text, *next->fix), variant);
    require_no_harm(current, *next, fixed);
    current = std::move(fixed);
  }
}

}  // namespace schemacheck::fuzz

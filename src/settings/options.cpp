#include "settings/options.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "settings/rule_names.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"
#include "support/text.hpp"
#include "workspace/platform.hpp"

namespace schemacheck::settings {
namespace {

[[noreturn]] void refuse(std::string_view expected, std::string_view found) {
  throw std::invalid_argument(
      fmt::format("expected {}, found {}", expected, support::quote(found)));
}

/// `names` are in the order of the enumerators.
template <typename Enum>
Enum read_choice(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto* found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) {
    refuse(fmt::format("one of `{}`", fmt::join(names.begin(), names.end(), "`, `")), text);
  }
  return static_cast<Enum>(found - names.begin());
}

bool read_switch(std::string_view text) { return read_choice<bool>(text, {"false", "true"}); }

std::uint32_t read_number(std::string_view text, std::uint32_t least, std::uint32_t most) {
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, number);
  if (read.ec != std::errc() || read.ptr != end || number < least || number > most) {
    refuse(fmt::format("a number from {} to {}", least, most), text);
  }
  return number;
}

void set_torch(Settings& settings, std::string_view text) {
  const std::optional<TorchRange> range = parse_torch_range(text);
  if (!range) {
    refuse(fmt::format("a release from {}.{} to {}.{}, or a range such as `2.4..2.8`",
                       oldest_torch.major_number, oldest_torch.minor_number,
                       newest_torch.major_number, newest_torch.minor_number),
           text);
  }
  settings.parse.torch = *range;
  settings.names_torch = true;
}

[[noreturn]] void refuse_rule(std::string_view name) {
  throw std::invalid_argument(
      fmt::format("unknown rule {}; {}", support::quote(name), rule_hint(name)));
}

void select_only_syntax(Settings& settings) {
  settings.rules = settings.selected = {};
  settings.selected_codes.clear();
  settings.rules.enable("parse");
}

void enable_rule(Settings& settings, std::string_view name) {
  if (!settings.rules.enable(name)) refuse_rule(name);
  settings.selected.enable(name);
  if (find_rule(name) != nullptr) settings.selected_codes.emplace_back(name);
}

void disable_rule(Settings& settings, std::string_view name) {
  if (name == "all") return select_only_syntax(settings);
  if (!settings.rules.disable(name)) refuse_rule(name);
}

/// Splits at the last `=`, since a pattern may contain one and a value may not.
std::pair<std::string_view, std::string_view> split_pair(std::string_view text,
                                                         std::string_view form) {
  const std::size_t equals = text.rfind('=');
  if (equals == 0 || equals == std::string_view::npos) refuse(form, text);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void add_namespace(Settings& settings, std::string_view text) {
  const auto [pattern, name] = split_pair(text, "`PATTERN=NAME`");
  if (name.empty() || !std::all_of(name.begin(), name.end(), support::is_word_part)) {
    refuse("the name of a namespace", name);
  }
  settings.namespaces.emplace_back(pattern, name);
}

void add_per_file_ignore(Settings& settings, std::string_view text) {
  const auto [pattern, names] = split_pair(text, "`PATTERN=RULES`");
  for (const std::string_view name : support::split(names, ",")) {
    if (name != "all" && !is_code_or_group(name)) refuse_rule(name);
    settings.per_file_ignores.emplace_back(pattern, name);
  }
}

std::string read_path(std::string_view text) {
  if (text.empty()) refuse("a path", text);
  return std::string(text);
}

using Kind = Option::Kind;
using Text = std::string_view;
constexpr std::uint32_t gibibyte = 1U << 30U;

constexpr Option option_table[] = {
    {"format", Kind::Word, "FORMAT", "human, short, json, sarif or github",
     [](Settings& s, Text text) {
       s.output.format =
           read_choice<Format>(text, {"human", "short", "json", "sarif", "github", "markdown"});
     }},
    {"dialect", Kind::Word, "DIALECT", "library (the default), script or native",
     [](Settings& s, Text text) {
       s.dialect = read_choice<Dialect>(text, {"library", "script", "native"});
     }},
    {"torch", Kind::Word, "RELEASES", "PyTorch to support: 2.8, 2.4..2.14 (default: as required)",
     set_torch},
    {"select", Kind::Names, "RULES", "Check only these codes or groups, and syntax", enable_rule,
     select_only_syntax},
    {"extend-select", Kind::Names, "RULES", "Check these as well", enable_rule},
    {"ignore", Kind::Names, "RULES", "Do not check these", disable_rule},
    {"exclude", Kind::Patterns, "PATTERN", "Pass over these in directories (.gitignore syntax)",
     [](Settings& s, Text text) { s.exclude.emplace_back(text); }},
    {"per-file-ignores", Kind::Pairs, "PATTERN=RULES", "Do not check these rules in those files",
     add_per_file_ignore},
    {"registry", Kind::Paths, "PATH", "Operators defined elsewhere, or `installed` for PyTorch's",
     [](Settings& s, Text text) { s.registries.push_back(read_path(text)); }},
    {"namespaces", Kind::Pairs, "PATTERN=NAME", "The value of TORCH_EXTENSION_NAME in those files",
     add_namespace},
    {"baseline", Kind::Path, "FILE", "Report only the findings that this baseline lacks",
     [](Settings& s, Text text) { s.baseline = text; }},
    {"private-operators", Kind::Patterns, "PATTERN",
     "Operators whose changes are no breaks in `diff`",
     [](Settings& s, Text text) { s.private_operators.emplace_back(text); }},
    {"require-schemas", Kind::Switch, "", "Exit with 2 if no schema is found",
     [](Settings& s, Text text) { s.require_schemas = read_switch(text); }},
    {"deny-warnings", Kind::Switch, "", "Exit with 1 on warnings too",
     [](Settings& s, Text text) { s.deny_warnings = read_switch(text); }},
    {"pre-commit", Kind::Switch, "", "Read only tracked files, and deny warnings by default",
     [](Settings& s, Text text) { s.is_pre_commit = read_switch(text); }},
    {"unsafe-fixes", Kind::Switch, "", "Let --fix and --diff apply guesses too",
     [](Settings& s, Text text) { s.unsafe_fixes = read_switch(text); }},
    {"show-notes", Kind::Switch, "", "Print the notes, which are otherwise only counted",
     [](Settings& s, Text text) { s.show_notes = read_switch(text); }},
    {"statistics", Kind::Switch, "", "Count the findings of each rule, and do not print them",
     [](Settings& s, Text text) { s.statistics = read_switch(text); }},
    {"show-skipped", Kind::Switch, "", "List the definitions that have no static schema",
     [](Settings& s, Text text) { s.show_skipped = read_switch(text); }},
    {"color", Kind::Word, "WHEN", "auto, always or never",
     [](Settings& s, Text text) {
       s.color = read_choice<Color>(text, {"auto", "always", "never"});
     }},
    {"jobs", Kind::Number, "N", "Threads (default: one for each core)",
     [](Settings& s, Text text) { s.jobs = read_number(text, 1, 1024); }},
    {"python-wrappers", Kind::Names, "NAMES", "Your own Python functions that take a schema",
     [](Settings& s, Text text) {
       s.models.push_back(models::entry_of({.function = std::string(text), .schema = "*"}));
     }},
    {"opaque-types", Kind::Names, "NAMES", "Names that are registered as opaque types",
     [](Settings& s, Text text) { s.parse.opaque_types.emplace_back(text); }},
    {"max-findings", Kind::Number, "N", "The most findings that a text format shows; 0 for all",
     [](Settings& s, Text text) { s.output.max_findings = read_number(text, 0, gibibyte); }},
    {"max-union-members", Kind::Number, "N", "The most different types in a `Union`",
     [](Settings& s, Text text) { s.parse.max_union_members = read_number(text, 2, 4096); }},
    {"max-file-bytes", Kind::Number, "N", "The largest file",
     [](Settings& s, Text text) { s.max_file_bytes = read_number(text, 1, 2 * gibibyte); }},
    {"max-schema-bytes", Kind::Number, "N", "The longest schema",
     [](Settings& s, Text text) { s.parse.max_bytes = read_number(text, 1, 16U << 20U); }},
    {"max-depth", Kind::Number, "N", "The deepest nesting of a type",
     [](Settings& s, Text text) { s.parse.max_depth = read_number(text, 1, 256); }},
    {"max-repeat", Kind::Number, "N", "The largest N in `int[N] x=1`",
     [](Settings& s, Text text) { s.parse.max_repeat = read_number(text, 0, gibibyte); }},
};

}  // namespace

std::span<const Option> options() { return option_table; }

Settings default_settings() {
  Settings settings;
  settings.jobs = workspace::usable_cores();
  // Even if it is not selected, this rule reports the operators that the project traces.
  settings.rules.enable("missing-fake");
  return settings;
}

}  // namespace schemacheck::settings

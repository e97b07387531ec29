#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <schemacheck/options.hpp>
#include <schemacheck/rules.hpp>

#include "models/model.hpp"
#include "registration/reader.hpp"
#include "settings/allowance.hpp"
#include "settings/output.hpp"

namespace schemacheck::settings {

enum class Color : std::uint8_t { Auto, Always, Never };

/// What a settings file and the command line decide together.
struct Settings {
  /// Overrides `parse.dialect`, which is chosen for each file.
  std::optional<Dialect> dialect;
  ParseOptions parse;
  /// Whether `parse.torch` was set. If not, a project's own requirement gives the oldest release.
  bool names_torch = false;
  RuleSet rules = RuleSet::defaults();
  /// The rules that were selected by their code, and not by a group. Their notes are shown.
  std::vector<std::string> selected_codes;
  /// The rules that were selected by code or by group. The default rules are not among them.
  RuleSet selected;
  /// Each a path pattern, and a code, a group or `all`.
  std::vector<std::pair<std::string, std::string>> per_file_ignores;
  std::string baseline;  // a path from the current folder, or empty

  std::vector<models::Entry> models;
  /// Each a path from the current folder, or `installed`.
  std::vector<std::string> registries;
  /// Each a path pattern, and the value of `TORCH_EXTENSION_NAME` there. The last match wins.
  std::vector<std::pair<std::string, std::string>> namespaces;

  std::vector<std::string> exclude;          // from the current folder
  std::vector<std::string> exclude_in_file;  // from `root`
  bool is_pre_commit = false;
  std::uint32_t max_file_bytes = 256U << 20U;
  unsigned jobs = 1;

  TextOptions output;
  Color color = Color::Auto;
  std::optional<bool> deny_warnings;
  bool require_schemas = false;
  bool statistics = false;
  bool show_notes = false;
  bool show_skipped = false;
  bool unsafe_fixes = false;
  std::vector<Allowance> allow_breaking;
  std::vector<std::string> private_operators;  // patterns

  /// The settings file in use, if any.
  std::string file;
  std::string file_text;
  /// Its folder, where the patterns of `namespaces` and `per-file-ignores` start.
  std::string root = ".";

  [[nodiscard]] bool fails_on_warnings() const { return deny_warnings.value_or(is_pre_commit); }
  /// Whether the text formats print a finding of `check`, and do not only count it.
  [[nodiscard]] bool shows(const Diagnostic& diagnostic) const {
    return diagnostic.severity != Severity::Note || show_notes ||
           std::find(selected_codes.begin(), selected_codes.end(), diagnostic.code) !=
               selected_codes.end();
  }
  /// Whether `--fix` takes a finding's fix.
  [[nodiscard]] bool fixes(const Diagnostic& diagnostic) const {
    return diagnostic.fix && !diagnostic.fix->edits.empty() &&
           (unsafe_fixes || (diagnostic.fix->safe && shows(diagnostic)));
  }
};

}  // namespace schemacheck::settings

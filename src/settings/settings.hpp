#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <schemacheck/options.hpp>
#include <schemacheck/rules.hpp>

#include "report/render.hpp"
#include "settings/allowance.hpp"
#include "sources/facts.hpp"

namespace schemacheck::settings {

enum class Color : std::uint8_t { Auto, Always, Never };

/// What a settings file and the command line decide together.
struct Settings {
  /// Overrides `parse.dialect`, which is chosen for each file.
  std::optional<Dialect> dialect;
  ParseOptions parse;
  sources::ReaderOptions readers;
  RuleSet rules = RuleSet::defaults();
  std::vector<std::string> exclude;
  /// Where the `exclude` patterns that have a slash start: the settings file's folder, if it has
  /// any.
  std::string exclude_base = ".";
  std::uint32_t max_file_bytes = 256U << 20U;
  unsigned jobs = 1;

  report::TextOptions output;
  Color color = Color::Auto;
  bool deny_warnings = false;
  bool show_skipped = false;
  bool unsafe_fixes = false;
  std::vector<Allowance> allow_breaking;

  /// The settings file in use, if any.
  std::string file;
  std::string file_text;
};

}  // namespace schemacheck::settings

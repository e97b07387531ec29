#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/schema.hpp>

#include "crosscheck/project.hpp"
#include "report/places.hpp"
#include "settings/settings.hpp"
#include "sources/facts.hpp"
#include "support/finding.hpp"
#include "workspace/input.hpp"

/// The pipeline from files to findings. It prints nothing.
namespace schemacheck::checker {

using workspace::Input;

/// A schema that parses, and where it is written.
struct LoadedSchema {
  support::FileId file = 0;
  Schema schema;
  /// Null in a list, where the schema's text stands as it is from `offset` on.
  const sources::Definition* definition = nullptr;
  std::uint32_t offset = 0;

  /// Maps a span of the schema's text to the file's decoded text.
  [[nodiscard]] Span to_file(Span span) const;
  /// `ns::` for a schema that leaves its namespace to a library with a literal one, else empty.
  [[nodiscard]] std::string implied_prefix() const;
};

struct Tally {
  bool was_read = false;    // not passed over and not unreadable
  std::size_t schemas = 0;  // whether they parse or not
  std::size_t parsed = 0;
};

/// The first three vectors are indexed by FileId, which is the position among the inputs.
struct Run {
  std::vector<report::File> files;
  /// What the readers found in source files. `facts.skipped` has the definitions that are not
  /// static, and `schemas` is filled only by `check`.
  std::vector<crosscheck::File> contents;
  std::vector<Tally> tallies;

  std::vector<support::Finding> findings;  // by file, offset and code
  std::vector<LoadedSchema> schemas;       // by file and offset; filled only by `load`
  std::vector<std::string> failures;       // each names a file that could not be read, and why
};

/// Called from any thread as files, or parts of a large one, are done.
using Progress = std::function<void(std::string_view unit, std::size_t done, std::size_t total)>;

/// The settings' parse options, with the dialect that a file's name implies if they choose none.
ParseOptions parse_options_for(std::string_view path, const settings::Settings& settings);

/// Parses and applies the selected rules and the suppression comments.
Run check(const std::vector<Input>& inputs, const settings::Settings& settings,
          const Progress& progress = {});

/// Keeps every schema that parses. The findings are the syntax errors that no comment suppresses.
Run load(const std::vector<Input>& inputs, const settings::Settings& settings,
         const Progress& progress = {});

}  // namespace schemacheck::checker

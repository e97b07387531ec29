#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "settings/settings.hpp"

namespace schemacheck::settings {

/// A key of the settings file, which is also a flag: `select` and `--select`.
struct Option {
  enum class Kind : std::uint8_t {
    Switch,    // `true` or `false`
    Number,    // in decimal
    Word,      // the last one given wins
    Names,     // a list, which a flag separates with commas
    Patterns,  // a list, which takes a flag for each item
    Path,      // in a settings file, it starts at that file's folder
    Paths,     // a list of those, which takes a flag for each item
    Pairs,     // a table, which takes a flag `PATTERN=VALUE` for each key
  };

  std::string_view key;
  Kind kind;
  std::string_view value_name;
  std::string_view help;
  /// Takes one value or item. For a bad one it throws `std::invalid_argument`, saying why.
  void (*apply)(Settings&, std::string_view);
  /// If set, runs before the first item.
  void (*prepare)(Settings&) = nullptr;
};

/// In the order in which they are applied.
std::span<const Option> options();

/// The settings with no file and no flags.
Settings default_settings();

}  // namespace schemacheck::settings

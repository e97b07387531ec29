#pragma once

#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>

#include "checker/run.hpp"
#include "settings/settings.hpp"

/// An input is a digit that picks a variant of the options, then the text. Any other first byte
/// stands for some digit.
namespace schemacheck::fuzz {

/// Removes the first byte of `input`, and gives a number from 0 to 9.
inline unsigned take_variant(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input[0]);
  input.remove_prefix(1);
  return (byte + 10U - '0' % 10U) % 10U;
}

ParseOptions parse_options_of(unsigned variant);
settings::Settings settings_of(unsigned variant);

/// Cuts `text` into files. Each starts with a form feed and a letter: `c` for C++, `p` for Python,
/// `y` for YAML, `n` for `native_functions.yaml`, `t` for a `.txt` file that may be a list, and any
/// other for a list.
std::vector<checker::Input> files_of(std::string_view text);

}  // namespace schemacheck::fuzz

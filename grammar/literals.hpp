#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "grammar/constants.hpp"

/// The values that PyTorch reads from the text of a literal, under any locale.
namespace schemacheck::grammar {

/// The leading decimal digits; the rest is ignored. Empty without digits, or outside int64.
std::optional<std::int64_t> read_integer(std::string_view text, bool is_negative);

/// The longest prefix that is a number. Empty without one, on overflow and on inexact underflow.
std::optional<double> read_double(std::string_view text);

struct Escape {
  char value;
  std::size_t length;
};

/// The escape at the start of `text`, which is a backslash; empty if PyTorch refuses it.
std::optional<Escape> read_escape(std::string_view text);

struct DeviceName {
  const Constant* type;
  std::int8_t index;  // -1 for none; PyTorch wraps it
};

/// `cuda` or `cuda:1`, of a type that some release knows.
std::optional<DeviceName> read_device(std::string_view text);

}  // namespace schemacheck::grammar

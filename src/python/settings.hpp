#pragma once

#include <string>
#include <vector>

#include <schemacheck/checker.hpp>

#include "python/conversions.hpp"

namespace schemacheck::python {

inline std::vector<std::string> to_strings(nanobind::handle items) {
  std::vector<std::string> strings;
  for (const nanobind::handle item : items) strings.push_back(to_string(item));
  return strings;
}

/// `values` has a list of bytes for each key.
inline decltype(CheckerOptions::settings) to_settings(const nanobind::dict& values) {
  decltype(CheckerOptions::settings) settings;
  for (const auto& [key, items] : values) settings.emplace(to_string(key), to_strings(items));
  return settings;
}

}  // namespace schemacheck::python

#pragma once

#include <cstdint>

namespace schemacheck::support {

enum class Language : std::uint8_t {
  List,
  Cpp,
  Python,
  Yaml,
  Build,  // such as `pyproject.toml` or a CMake script, which defines no operator
};

}  // namespace schemacheck::support

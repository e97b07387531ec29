#pragma once

#include <cstdint>

namespace schemacheck::support {

enum class Language : std::uint8_t {
  List,
  Cpp,
  Python,
  Yaml,
  Build,  // `build.toml` or `pyproject.toml`, which define no operator but may name a namespace
};

}  // namespace schemacheck::support

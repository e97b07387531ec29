#pragma once

#include <string>
#include <vector>

#include "semantic/python/modules.hpp"

/// What a build says about `TORCH_EXTENSION_NAME`.
namespace schemacheck::registration::build {

struct Extension {
  /// The macro's value. Empty if it is computed, or left to another build system.
  std::string name;
  /// The ends of its sources' paths, as far as they are written, with `*` for anything.
  std::vector<std::string> sources{};

  friend bool operator==(const Extension&, const Extension&) = default;
};

/// The extension modules that a `setup.py` declares.
std::vector<Extension> read_setup_script(const semantic::python::Modules& modules,
                                         support::FileId file);

/// The one that a kernel builder's `build.toml` declares; none if the file is something else.
/// Throws `std::runtime_error` if it is no TOML.
std::vector<Extension> read_build_toml(std::string_view text);

}  // namespace schemacheck::registration::build

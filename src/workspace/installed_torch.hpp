#pragma once

#include <optional>
#include <string>

/// Finds the `native_functions.yaml` that an installed PyTorch ships. Nothing is run.
namespace schemacheck::workspace {

/// `folder` is the `torch` package, the `site-packages` that holds it, or their environment.
std::optional<std::string> find_declarations_beside(const std::string& folder);

/// In the active virtual or conda environment, or else in that of the first Python on the PATH.
std::optional<std::string> find_installed_declarations();

}  // namespace schemacheck::workspace

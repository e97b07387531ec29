#include "workspace/installed_torch.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

namespace schemacheck::workspace {
namespace {

using Path = std::filesystem::path;

std::optional<std::string> declarations_among(const Path& packages) {
  const Path file = packages / "torchgen/packaged/ATen/native/native_functions.yaml";
  std::error_code error;
  return is_regular_file(file, error) ? std::optional(file.string()) : std::nullopt;
}

std::optional<std::string> declarations_in_environment(const Path& prefix) {
  std::error_code error;
  std::set<Path, std::greater<>> pythons;
  for (const auto& entry : std::filesystem::directory_iterator(prefix / "lib", error)) {
    if (entry.path().filename().string().starts_with("python")) pythons.insert(entry.path());
  }
  for (const Path& python : pythons) {
    for (const char* packages : {"site-packages", "dist-packages"}) {
      if (auto found = declarations_among(python / packages)) return found;
    }
  }
  return std::nullopt;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::optional<std::string> find_declarations_beside(const std::string& folder) {
  std::error_code error;
  const Path path = canonical(Path(folder), error);
  if (error) return std::nullopt;
  if (auto found = declarations_among(path.filename() == "torch" ? path.parent_path() : path)) {
    return found;
  }
  return declarations_in_environment(path);
}

std::optional<std::string> find_installed_declarations() {
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    const std::string prefix = variable(name);
    if (!prefix.empty()) return declarations_in_environment(prefix);
  }
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code error;
    if (exists(Path(folder) / "python3", error)) {
      return declarations_in_environment(Path(folder) / "..");
    }
  }
  return std::nullopt;
}

}  // namespace schemacheck::workspace

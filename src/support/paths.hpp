#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Paths as text, with `/` between names. A folder's path is empty or ends in a slash.
namespace schemacheck::support {

/// A folder with one of these is the root of a sub-project.
inline constexpr std::string_view root_files[] = {"setup.py", "pyproject.toml", "build.toml"};

inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// Gives the first of the folder and those above it that satisfies the predicate.
std::optional<std::string> first_upwards(std::string_view folder, const auto& predicate) {
  for (;; folder = folder_of(folder.substr(0, folder.size() - 1))) {
    if (std::string above(folder); predicate(above)) return above;
    if (folder.empty() || folder == "/" || folder.ends_with("../")) return std::nullopt;
  }
}

inline std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// The deepest folder that holds both.
std::string_view common_folder(std::string_view a, std::string_view b);

/// Without `.` parts, repeated slashes, and each `..` that follows a name.
std::string plain_path(std::string_view path);

/// Matches `text` against a pattern in which `*` stands for anything.
bool glob_matches(std::string_view glob, std::string_view text);

}  // namespace schemacheck::support

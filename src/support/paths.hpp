#pragma once

#include <string>
#include <string_view>

/// Paths as text, with `/` between names. A folder's path is empty or ends in a slash.
namespace schemacheck::support {

/// A folder with one of these is the root of a sub-project.
inline constexpr std::string_view root_files[] = {"setup.py", "pyproject.toml", "build.toml"};

inline std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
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

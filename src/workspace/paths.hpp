#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Paths as text. None of the results ends in a slash, so the root of the file system is empty.
namespace schemacheck::workspace {

/// Without `.` and `..` parts. Links stay.
std::string absolute_path(std::string_view path);

/// Absolute and free of links. The part that does not exist, as with the pipe behind `/dev/fd/63`,
/// stays as it is written.
std::string real_path(std::string_view path);

/// The way from the folder `base`, which `absolute_path` gave, to `path`. It may start with `..`.
std::string relative_path(std::string_view path, const std::string& base);

/// The deepest absolute path that leads to all of `paths`, or without any the current folder. Here
/// the root of the file system is `/`.
std::string common_ancestor(const std::vector<std::string>& paths);

/// The folder that holds `path`, or `.`.
std::string parent_of(std::string_view path);

}  // namespace schemacheck::workspace

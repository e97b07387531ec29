#include "workspace/paths.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "support/paths.hpp"

namespace schemacheck::workspace {
namespace {

std::string without_final_slash(std::string path) {
  if (path.ends_with('/')) path.pop_back();
  return path;
}

}  // namespace

std::string absolute_path(std::string_view path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  return without_final_slash(error ? path : absolute.lexically_normal());
}

std::string real_path(std::string_view path) {
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return without_final_slash(error ? path : real);
}

std::string relative_path(std::string_view path, const std::string& base) {
  return std::filesystem::path(absolute_path(path)).lexically_relative(base + '/');
}

std::string common_ancestor(const std::vector<std::string>& paths) {
  const auto folder_at = [](const std::string& path) {
    return absolute_path(path.empty() ? "." : path) + '/';
  };
  std::string common = folder_at(paths.empty() ? "." : paths.front());
  for (const std::string& path : paths) {
    common.resize(support::common_folder(common, folder_at(path)).size());
  }
  return common.size() > 1 ? without_final_slash(common) : "/";
}

std::string parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "."
                                         : std::string(path.substr(0, slash == 0 ? 1 : slash));
}

}  // namespace schemacheck::workspace

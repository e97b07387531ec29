#include "support/paths.hpp"

#include <algorithm>

namespace schemacheck::support {

std::string_view common_folder(std::string_view a, std::string_view b) {
  const auto end = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
  return folder_of(a.substr(0, end - a.begin()));
}

std::string plain_path(std::string_view path) {
  const auto is_odd = [](char before, char c) { return before == '/' && (c == '/' || c == '.'); };
  if (!path.starts_with('.') && std::adjacent_find(path.begin(), path.end(), is_odd) == path.end())
    return std::string(path);
  std::string plain(path.starts_with('/') ? "/" : "");
  std::size_t fixed = plain.size();  // the root, or the `..` parts that nothing precedes
  for (std::size_t at = 0; at < path.size();) {
    const std::size_t end = std::min(path.find('/', at), path.size() - 1) + 1;
    const std::string_view part = path.substr(at, end - at);
    at = end;
    if (part == "/" || part == "./" || part == ".") continue;
    const bool goes_up = part == "../" || part == "..";
    if (goes_up && plain.size() > fixed) {
      plain.pop_back();
      plain.resize(folder_of(plain).size());
    } else {
      plain += part;
      if (goes_up) fixed = plain.size();
    }
  }
  return plain;
}

bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  text.remove_prefix(star);
  for (glob.remove_prefix(star + 1); (star = glob.find('*')) != std::string_view::npos;
       glob.remove_prefix(star + 1)) {
    const std::size_t found = text.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(glob);
}

}  // namespace schemacheck::support

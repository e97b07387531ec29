#include "project/layout.hpp"

#include <algorithm>
#include <array>

#include "extract/build/extensions.hpp"
#include "support/paths.hpp"

namespace schemacheck::project {

using support::FileId;
using support::folder_of;

Layout::Layout(const support::Snapshot& snapshot)
    : snapshot_(snapshot),
      roots_(snapshot.clock(), [this](const std::string& folder) { return find_root(folder); }),
      top_(snapshot.clock(), [this] { return find_top(); }) {}

const std::optional<std::string>& Layout::build_root(FileId file) const {
  return roots_.get(std::string(folder_of(snapshot_.path(file))));
}

std::string_view Layout::build_scope(FileId file) const {
  const std::optional<std::string>& root = build_root(file);
  return root ? *root : folder_of(snapshot_.path(file));
}

bool Layout::is_test_or_example(FileId file) const {
  const std::string_view path = snapshot_.path(file);
  const std::string_view top = support::common_folder(top_.get(), path);
  const std::string words = std::string("/").append(path.substr(top.size()));
  constexpr std::array marks{"/test/", "/tests/", "/test_", "_test.", "/example/", "/examples/"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return words.find(mark) != std::string::npos; });
}

std::optional<std::string> Layout::find_root(const std::string& folder) const {
  for (std::string_view above = folder;; above = folder_of(above.substr(0, above.size() - 1))) {
    for (const std::string_view name : extract::build::root_files) {
      if (snapshot_.find(std::string(above).append(name))) return std::string(above);
    }
    if (above.empty() || above == "/" || above.ends_with("../")) return std::nullopt;
  }
}

std::string Layout::find_top() const {
  const std::span<const FileId> files = snapshot_.files();
  if (files.empty()) return {};
  return std::string(
      support::common_folder(snapshot_.path(files.front()), snapshot_.path(files.back())));
}

}  // namespace schemacheck::project

#include "project/layout.hpp"

#include <algorithm>

#include "registration/build/extensions.hpp"
#include "registration/build/requirements.hpp"
#include "support/paths.hpp"

namespace schemacheck::project {

using support::FileId;
using support::folder_of;

Purpose purpose_of(std::string_view path) {
  const std::string words = std::string("/").append(path);
  const auto has = [&](const char* mark) { return words.find(mark) != std::string::npos; };
  if (has("/test/") || has("/tests/") || has("/test_") || has("_test.py") || has("/conftest.py")) {
    return Purpose::Test;
  }
  // A `_test.cpp` outside a folder of tests may be built into the product, as an example may.
  return has("/example/") || has("/examples/") || has("_test.") ? Purpose::Example
                                                                : Purpose::Product;
}

Layout::Layout(const support::Snapshot& snapshot)
    : snapshot_(snapshot),
      roots_(snapshot.clock(), [this](const std::string& folder) { return find_root(folder); }),
      top_(snapshot.clock(), [this] { return find_top(); }),
      named_(snapshot.clock(), [this](FileId file) { return find_in_build(snapshot_, file); }),
      requirements_(snapshot.clock(),
                    [this](const std::string& root) { return find_requirement(root); }) {}

const std::optional<std::string>& Layout::build_root(FileId file) const {
  return roots_.get(std::string(folder_of(snapshot_.path(file))));
}

std::string_view Layout::build_scope(FileId file) const {
  const std::optional<std::string>& root = build_root(file);
  return root ? *root : folder_of(snapshot_.path(file));
}

const std::optional<Requirement>& Layout::requirement(FileId file) const {
  return requirements_.get(build_root(file).value_or(top_.get()));
}

std::optional<Requirement> Layout::find_requirement(const std::string& root) const {
  for (const std::string_view name : registration::build::requirement_files) {
    const std::optional<FileId> file = snapshot_.find(std::string(root).append(name));
    if (!file) continue;
    if (const auto oldest = registration::build::oldest_required(name, snapshot_.text(*file)))
      return Requirement{std::string(snapshot_.path(*file)), *oldest};
  }
  return std::nullopt;
}

Purpose Layout::purpose(FileId file) const {
  const std::string_view path = snapshot_.path(file);
  const std::string_view top = support::common_folder(top_.get(), path);
  return purpose_of(path.substr(top.size()));
}

std::optional<std::string> Layout::find_root(const std::string& folder) const {
  return support::first_upwards(folder, [&](const std::string& above) {
    return std::ranges::any_of(support::root_files, [&](std::string_view name) {
      return snapshot_.find(std::string(above).append(name)).has_value();
    });
  });
}

std::string Layout::find_top() const {
  const std::span<const FileId> files = snapshot_.files();
  if (files.empty()) return {};
  return std::string(
      support::common_folder(snapshot_.path(files.front()), snapshot_.path(files.back())));
}

}  // namespace schemacheck::project

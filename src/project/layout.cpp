#include "project/layout.hpp"

#include <algorithm>
#include <array>

#include "registration/build/extensions.hpp"
#include "support/byte_runs.hpp"
#include "support/paths.hpp"

namespace schemacheck::project {

using support::FileId;
using support::folder_of;

namespace {

/// Gives the first of the folder and those above it that satisfies the predicate.
std::optional<std::string> first_upwards(std::string_view folder, const auto& predicate) {
  for (;; folder = folder_of(folder.substr(0, folder.size() - 1))) {
    if (std::string above(folder); predicate(above)) return above;
    if (folder.empty() || folder == "/" || folder.ends_with("../")) return std::nullopt;
  }
}

/// Any word may be the end of a path that the script puts together, as the `.cu` of `${name}.cu`
/// is.
bool may_name(std::string_view script, std::string_view path) {
  if (script.find("aux_source_directory") != std::string_view::npos) return true;
  constexpr static auto word_bytes = support::byte_table([](char c) {
    return std::string_view(" \t\r\n\"'(){}[],;=").find(c) == std::string_view::npos;
  });
  for (std::size_t end = 0; end < script.size(); ++end) {
    const std::size_t begin = end;
    end = support::end_of_run(script, begin, word_bytes);
    std::string_view word = script.substr(begin, end - begin);
    if (!word.ends_with(path.back()) && !word.ends_with('*')) continue;
    if (const std::size_t up = word.rfind("./"); up != std::string_view::npos)
      word.remove_prefix(up + 2);
    const bool is_path = word.find_first_of("./") != std::string_view::npos;
    if (is_path && support::glob_matches(std::string("*").append(word), path)) return true;
  }
  return false;
}

}  // namespace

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
      named_(snapshot.clock(), [this](FileId file) { return find_in_build(file); }) {}

const std::optional<std::string>& Layout::build_root(FileId file) const {
  return roots_.get(std::string(folder_of(snapshot_.path(file))));
}

std::string_view Layout::build_scope(FileId file) const {
  const std::optional<std::string>& root = build_root(file);
  return root ? *root : folder_of(snapshot_.path(file));
}

Purpose Layout::purpose(FileId file) const {
  const std::string_view path = snapshot_.path(file);
  const std::string_view top = support::common_folder(top_.get(), path);
  return purpose_of(path.substr(top.size()));
}

std::optional<std::string> Layout::find_root(const std::string& folder) const {
  return first_upwards(folder, [&](const std::string& above) {
    return std::ranges::any_of(support::root_files, [&](std::string_view name) {
      return snapshot_.find(std::string(above).append(name)).has_value();
    });
  });
}

bool Layout::find_in_build(FileId file) const {
  const std::string path = std::string("/").append(snapshot_.path(file));
  const auto names_it = [&](const std::string& above) {
    constexpr std::array names{"CMakeLists.txt", "setup.py", "build.toml"};
    return std::ranges::any_of(names, [&](const char* name) {
      const std::optional<FileId> script = snapshot_.find(above + name);
      return script && may_name(snapshot_.text(*script), path);
    });
  };
  return first_upwards(folder_of(snapshot_.path(file)), names_it).has_value();
}

std::string Layout::find_top() const {
  const std::span<const FileId> files = snapshot_.files();
  if (files.empty()) return {};
  return std::string(
      support::common_folder(snapshot_.path(files.front()), snapshot_.path(files.back())));
}

}  // namespace schemacheck::project

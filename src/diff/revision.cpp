#include "diff/revision.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "diff/git.hpp"
#include "support/quote.hpp"

namespace schemacheck::diff {
namespace {

namespace fs = std::filesystem;

struct TreeEntry {
  std::string mode;
  std::string object;

  [[nodiscard]] bool is_file() const { return mode.starts_with("100"); }
  [[nodiscard]] bool is_submodule() const { return mode == "160000"; }
};

using Tree = std::map<std::string, TreeEntry, std::less<>>;  // by path from the repository's root

/// Takes `text` up to and including `end`, and gives it without `end`.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// The output of a git command that must succeed, without a final line end.
std::string ask_git(const fs::path& folder, std::vector<std::string> arguments,
                    std::string_view failure) {
  GitResult result = run_git(folder.string(), std::move(arguments));
  if (!result.succeeded) {
    throw std::runtime_error(
        fmt::format("{}{}{}", failure, result.complaint.empty() ? "" : ": ", result.complaint));
  }
  if (result.output.ends_with('\n')) result.output.pop_back();
  return std::move(result.output);
}

/// Absolute and free of links, as far as it exists.
fs::path resolved(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); }

fs::path repository_of(const std::string& path) {
  fs::path folder = resolved(path);
  while (!fs::is_directory(folder)) folder = folder.parent_path();
  return ask_git(folder, {"rev-parse", "--show-toplevel"},
                 fmt::format("cannot find the git repository of {}", support::quote(path)));
}

Tree read_tree(const fs::path& root, const std::string& ref) {
  const std::string name =
      ask_git(root, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{tree}"},
              fmt::format("unknown git ref {} (a shallow clone may have to fetch it first)",
                          support::quote(ref)));
  const std::string listing = ask_git(root, {"ls-tree", "-r", "-z", "--full-tree", name},
                                      fmt::format("cannot list {}", support::quote(ref)));
  Tree tree;
  for (std::string_view rest = listing; !rest.empty();) {  // MODE TYPE OBJECT<tab>PATH<nul>
    const std::string_view mode = take_until(rest, ' ');
    take_until(rest, ' ');
    const std::string_view object = take_until(rest, '\t');
    tree.emplace_hint(tree.end(), take_until(rest, '\0'),
                      TreeEntry{std::string(mode), std::string(object)});
  }
  return tree;
}

/// Empty for the root itself, and never with a final slash.
std::string path_in_repository(const fs::path& root, const std::string& path) {
  const fs::path relative = resolved(path).lexically_relative(root);
  if (relative.empty() || *relative.begin() == "..") {
    throw std::runtime_error(fmt::format("{} is outside the git repository {}",
                                         support::quote(path), support::quote(root.string())));
  }
  std::string inside = relative.string();
  if (inside.ends_with('/')) inside.pop_back();
  return inside == "." ? "" : inside;
}

struct Blob {
  workspace::FoundFile file;
  std::string_view object;
};

using Blobs = std::map<std::string, Blob>;  // by path in the repository, so each comes once

/// Adds the files that a walk of the folder `path` would find. False if the tree has no such
/// folder.
bool select_folder(const Tree& tree, const std::string& path, const std::string& inside,
                   const workspace::WalkOptions& options, Blobs& blobs, Revision& revision) {
  const std::string prefix = inside.empty() ? "" : inside + '/';
  const std::string shown = workspace::shown_path_of(path, true);
  const auto first = tree.lower_bound(prefix);
  auto entry = first;
  std::vector<std::string> below;
  for (; entry != tree.end() && entry->first.starts_with(prefix); ++entry) {
    std::string name = entry->first.substr(prefix.size());
    if (entry->second.is_submodule()) revision.submodules.push_back(shown + name + '/');
    if (entry->second.is_file()) below.push_back(std::move(name));
  }
  for (workspace::FoundFile& file : workspace::walk_listed(path, below, options)) {
    std::string name = prefix + file.path.substr(shown.size());
    const std::string_view object = tree.at(name).object;
    blobs.try_emplace(std::move(name), Blob{std::move(file), object});
  }
  return entry != first;
}

void read_blobs(const fs::path& root, const std::string& ref, Blobs& blobs, Revision& revision) {
  std::string requests;
  for (const auto& [name, blob] : blobs) requests.append(blob.object).push_back('\n');
  const GitResult answers = run_git(root.string(), {"cat-file", "--batch"}, requests);
  if (!answers.succeeded) {
    throw std::runtime_error(
        fmt::format("cannot read the files of {}: {}", support::quote(ref), answers.complaint));
  }
  std::string_view rest = answers.output;
  for (auto& [name, blob] : blobs) {
    const std::string_view header = take_until(rest, '\n');  // OBJECT blob SIZE, or OBJECT missing
    const std::string_view last = header.substr(header.rfind(' ') + 1);
    std::size_t size = 0;
    const auto number = std::from_chars(last.data(), last.data() + last.size(), size);
    if (number.ec != std::errc() || size >= rest.size()) {
      revision.failures.push_back(
          fmt::format("cannot read {}:{}: the repository lacks its content; fetch it, or leave it "
                      "out with `--exclude`",
                      ref, blob.file.path));
      continue;
    }
    revision.inputs.push_back({std::move(blob.file), std::string(rest.substr(0, size))});
    rest.remove_prefix(size + 1);
  }
}

}  // namespace

bool Revision::is_in_submodule(std::string_view path) const {
  return std::any_of(submodules.begin(), submodules.end(),
                     [&](const std::string& folder) { return path.starts_with(folder); });
}

Revision read_revision(const std::string& ref, const std::vector<std::string>& paths,
                       const workspace::WalkOptions& options) {
  const fs::path root = repository_of(paths.front());
  const Tree tree = read_tree(root, ref);
  Revision revision;
  Blobs blobs;
  for (const std::string& path : paths) {
    const std::string inside = path_in_repository(root, path);
    const auto entry = tree.find(inside);
    const bool was_file = entry != tree.end() && entry->second.is_file();
    if (was_file) {
      const workspace::Language language =
          workspace::language_of(path).value_or(workspace::Language::List);
      blobs[inside] = {{workspace::shown_path_of(path, false), language, true},
                       entry->second.object};
    }
    const bool existed = was_file || select_folder(tree, path, inside, options, blobs, revision);
    if (fs::exists(path)) {
      revision.present.push_back(path);
    } else if (!existed) {
      throw std::runtime_error(fmt::format("{} is neither in the work tree nor in {}",
                                           support::quote(path), support::quote(ref)));
    }
  }
  read_blobs(root, ref, blobs, revision);
  return revision;
}

}  // namespace schemacheck::diff

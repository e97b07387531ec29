#include "workspace/git_tree.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "support/quote.hpp"
#include "support/text.hpp"
#include "workspace/git.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::workspace {
namespace {

constexpr std::string_view link_mode = "120000";
constexpr std::string_view submodule_mode = "160000";

std::string without_line_end(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

/// The header is `OBJECT TYPE SIZE`, `NAME missing`, or for a link `symlink SIZE`, `dangling SIZE`
/// and the like.
Blob take_blob(std::string_view& answers) {
  std::string_view header = support::take_until(answers, '\n');
  const std::string_view last = header.substr(header.rfind(' ') + 1);
  std::size_t size = 0;
  const auto number = std::from_chars(last.data(), last.data() + last.size(), size);
  if (number.ec != std::errc() || size >= answers.size()) return {};
  const std::string_view bytes = answers.substr(0, size);
  answers.remove_prefix(size + 1);
  const std::string_view first = support::take_until(header, ' ');
  if (header.starts_with("blob "))
    return {Blob::Kind::Found, std::string(first), std::string(bytes)};
  return {first == "symlink" ? Blob::Kind::Outside : Blob::Kind::Nothing};
}

}  // namespace

std::string repository_of(const std::string& path) {
  std::string folder = real_path(path);
  while (folder.size() > 1 && ::access((folder + "/.").c_str(), F_OK) != 0) {
    folder = parent_of(folder);
  }
  return without_line_end(
      ask_git(folder, {"rev-parse", "--show-toplevel"},
              fmt::format("cannot find the git repository of {}", support::quote(path))));
}

std::string resolve_ref(const std::string& root, const std::string& ref) {
  return without_line_end(
      ask_git(root, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref},
              fmt::format("unknown git ref {} (a shallow clone may have to fetch it first)",
                          support::quote(ref))));
}

std::string merge_base(const std::string& root, const std::string& left, const std::string& right) {
  return without_line_end(ask_git(
      root, {"merge-base", resolve_ref(root, left), resolve_ref(root, right)},
      fmt::format("{} and {} have no common ancestor here (a shallow clone needs `git fetch "
                  "--unshallow`, or `fetch-depth: 0` in a workflow)",
                  support::quote(left), support::quote(right))));
}

Tree read_tree(const std::string& root, const std::string& id) {
  const std::string listing = ask_git(root, {"ls-tree", "-r", "-z", "--full-tree", id},
                                      fmt::format("cannot list the files of {}", id));
  Tree tree;
  for (std::string_view rest = listing; !rest.empty();) {  // MODE TYPE OBJECT<tab>PATH<nul>
    const std::string_view mode = support::take_until(rest, ' ');
    support::take_until(rest, ' ');
    TreeEntry entry{std::string(support::take_until(rest, '\t')), mode == link_mode};
    const std::string_view path = support::take_until(rest, '\0');
    if (mode != submodule_mode) tree.emplace_hint(tree.end(), path, std::move(entry));
  }
  return tree;
}

WorkTree read_work_tree(const std::string& root) {
  const std::string listing = ask_git(root,
                                      {"ls-files", "-z", "-v", "--stage", "--cached", "--modified",
                                       "--others", "--exclude-standard"},
                                      "cannot list the files of the work tree");
  WorkTree seen;
  for (std::string_view rest = listing; !rest.empty();) {  // TAG [MODE OBJECT STAGE<tab>]PATH<nul>
    std::string_view line = support::take_until(rest, '\0');
    const std::string_view tag = support::take_until(line, ' ');
    if (tag == "?") {
      if (!line.ends_with('/')) seen.files.emplace_back(line);  // else it is another repository
      continue;
    }
    const std::string_view mode = support::take_until(line, ' ');
    TreeEntry entry{std::string(support::take_until(line, ' ')), mode == link_mode};
    support::take_until(line, '\t');
    if (mode == submodule_mode) continue;
    const std::string& path = seen.files.emplace_back(line);
    // A modified file is listed again, and one that git is told not to look at has another tag.
    if (tag == "H") {
      seen.unchanged.emplace_hint(seen.unchanged.end(), path, std::move(entry));
    } else if (tag == "S" || tag == "s") {
      seen.sparse.emplace(path, std::move(entry));
    } else {
      seen.unchanged.erase(path);
    }
  }
  return seen;
}

void drop_missing(const std::string& root, Tree& tree) {
  std::string requests;
  for (const auto& entry : tree) requests.append(entry.second.object).push_back('\n');
  const std::string output = ask_git(root, {"cat-file", "--batch-check=%(objectname)", "--buffer"},
                                     "cannot read files from the repository", requests);
  std::string_view answers = output;
  for (auto entry = tree.begin(); entry != tree.end();) {
    entry = support::take_until(answers, '\n') == entry->second.object ? std::next(entry)
                                                                       : tree.erase(entry);
  }
}

std::vector<Blob> read_blobs(const std::string& root, std::span<const std::string> names) {
  if (names.empty()) return {};
  std::string requests;
  for (const std::string& name : names) {
    // Git reads a request to the end of its line.
    requests.append(name.find('\n') == std::string::npos ? name : "-").push_back('\n');
  }
  const std::string output = ask_git(root, {"cat-file", "--batch", "--buffer", "--follow-symlinks"},
                                     "cannot read files from the repository", requests);
  std::string_view answers = output;
  std::vector<Blob> blobs(names.size());
  std::generate(blobs.begin(), blobs.end(), [&] { return take_blob(answers); });
  return blobs;
}

}  // namespace schemacheck::workspace

#include "workspace/revision.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "support/parallel.hpp"
#include "support/quote.hpp"
#include "workspace/checkout.hpp"
#include "workspace/git_tree.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::workspace {
namespace {

bool is_on_disk(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

/// The files of a tree that some paths lead to.
class TreeSelection {
 public:
  TreeSelection(const std::string& root, const Tree& tree) : root_(root), tree_(tree) {}

  /// Adds what a walk of `path` would find. False if the tree has no such file or folder.
  bool add(const std::string& path, const WalkOptions& options) {
    const std::string shown = shown_path_of(path, true);
    const std::string inside = path_inside(real_path(path), path);
    // The work tree may have changed where a link leads.
    const std::string unfollowed =
        real_path(parent_of(path)) + '/' + path.substr(path.rfind('/') + 1);
    const bool may_be_link = unfollowed.starts_with(root_ + '/') && !is_on_disk(path + "/.");
    for (const std::string& name :
         {may_be_link ? unfollowed.substr(root_.size() + 1) : "", inside}) {
      if (!tree_.contains(name)) continue;
      files_[name] = {shown_path_of(path, false), language_of(path).value_or(Language::List), true};
      return true;
    }
    const std::string prefix = inside.empty() ? "" : inside + '/';
    std::vector<std::string> below;
    for (auto at = tree_.lower_bound(prefix); at != tree_.end() && at->first.starts_with(prefix);) {
      below.push_back(at++->first.substr(prefix.size()));
    }
    for (FoundFile& file : walk_listed(path, below, options)) {
      files_.try_emplace(prefix + file.path.substr(shown.size()), std::move(file));
    }
    return !below.empty();
  }

  /// Gives each file its bytes, unless `on_disk` has it. `revision` is where links are followed,
  /// and `label` names it.
  void read(const std::string& revision, std::string_view label, const Tree& on_disk,
            Listing& version) {
    std::set<std::string_view> objects;
    std::vector<std::string> requests;
    std::vector<FoundFile*> wanted;
    for (auto& [name, file] : files_) {
      const TreeEntry& entry = tree_.at(name);
      objects.insert(entry.object);
      const auto same = on_disk.find(name);
      if (!entry.is_link && same != on_disk.end() && same->second.object == entry.object) {
        version.inputs.push_back({std::move(file)});
        continue;
      }
      requests.push_back(entry.is_link ? fmt::format("{}:{}", revision, name) : entry.object);
      wanted.push_back(&file);
    }
    std::vector<Blob> blobs = read_blobs(root_, requests);
    for (std::size_t i = 0; i < blobs.size(); ++i) {
      Blob& blob = blobs[i];
      FoundFile& file = *wanted[i];
      if (blob.kind == Blob::Kind::Missing) {
        version.failures.push_back(
            fmt::format("cannot read {}:{}: the repository lacks its content; fetch it, or leave "
                        "it out with `--exclude`",
                        label, file.path));
      } else if (blob.kind == Blob::Kind::Outside && is_on_disk(file.path)) {
        version.inputs.push_back({std::move(file)});
      } else if (blob.kind == Blob::Kind::Found &&
                 (blob.object == requests[i] || objects.insert(blob.object).second)) {
        // As in a walk, a link to a file that is read anyway is left out.
        version.inputs.push_back({std::move(file), std::move(blob.bytes)});
      }
    }
    std::sort(version.inputs.begin(), version.inputs.end(),
              [](const Input& a, const Input& b) { return a.file.path < b.file.path; });
  }

 private:
  /// Empty for the root itself.
  [[nodiscard]] std::string path_inside(const std::string& real, std::string_view path) const {
    if (real == root_) return "";
    if (real.starts_with(root_ + '/')) return real.substr(root_.size() + 1);
    throw std::runtime_error(fmt::format("{} is outside the git repository {}",
                                         support::quote(path), support::quote(root_)));
  }

  const std::string& root_;
  const Tree& tree_;
  std::map<std::string, FoundFile> files_;  // by path in the repository, so each comes once
};

/// Reads a header or a module beside the named files as `tree` has it.
Workspace::Neighbours neighbours_in(const std::string& root, Tree tree) {
  return [root, files = std::make_shared<const Tree>(std::move(tree))](
             const std::string& path) -> std::optional<Source> {
    const auto entry = files->find(relative_path(real_path(path), root));
    if (entry == files->end() || entry->second.is_link) return std::nullopt;
    Blob blob = std::move(read_blobs(root, {&entry->second.object, 1}).front());
    if (blob.kind != Blob::Kind::Found) return std::nullopt;
    return Source(std::move(blob.bytes));
  };
}

/// The refs at the two ends of a range, with no files yet.
Versions ends_of(const std::string& range, const std::string& root) {
  const std::size_t dots = range.find("..");
  if (dots == std::string::npos) return {.old_ref = range};
  const bool has_parted = range.substr(dots).starts_with("...");
  const std::string left = dots > 0 ? range.substr(0, dots) : "HEAD";
  const std::string right = range.substr(dots + (has_parted ? 3 : 2));
  if (!has_parted) return {.old_ref = left, .new_ref = right};
  constexpr std::size_t shown_digits = 12;
  const std::string base = merge_base(root, left, right.empty() ? "HEAD" : right);
  return {.old_ref = base.substr(0, shown_digits), .new_ref = right};
}

}  // namespace

Versions read_versions(const std::string& range, const std::vector<std::string>& paths,
                       const WalkOptions& options) {
  const std::string root = repository_of(paths.front());
  Versions versions = ends_of(range, root);
  const bool ends_on_disk = versions.new_ref.empty();
  const std::string id = resolve_ref(root, versions.old_ref);
  const std::string new_id = ends_on_disk ? "HEAD" : resolve_ref(root, versions.new_ref);
  Tree tree;
  WorkTree now;
  support::parallel_for(2, options.jobs, [&](std::size_t side) {
    if (side == 0) tree = read_tree(root, id);
    if (side == 1) now = read_work_tree(root);
  });
  // A damaged repository is reported, whether or not the work tree could stand in for it.
  drop_missing(root, now.unchanged);
  std::erase_if(now.sparse,
                [&](const auto& entry) { return is_on_disk(root + '/' + entry.first); });

  // The new files that come from git are a commit's, or those that a sparse checkout left out.
  Tree new_tree = ends_on_disk ? std::move(now.sparse) : read_tree(root, new_id);
  TreeSelection old_files(root, tree);
  TreeSelection new_files(root, new_tree);
  std::vector<std::string> present;
  for (const std::string& path : paths) {
    const bool existed = old_files.add(path, options);
    const bool is_in_git = new_files.add(path, options);
    if (ends_on_disk && is_on_disk(path)) {
      present.push_back(path);
    } else if (!existed && !is_in_git) {
      throw std::runtime_error(
          fmt::format("{} is neither in {} nor in {}", support::quote(path),
                      ends_on_disk ? "the work tree" : support::quote(versions.new_ref),
                      support::quote(versions.old_ref)));
    }
  }

  WalkOptions as_git_sees = options;
  as_git_sees.only = std::make_shared<const Checkout>(root, std::move(now.files));
  versions.after = list_files(present, as_git_sees);
  new_files.read(new_id, ends_on_disk ? new_id : versions.new_ref, now.unchanged, versions.after);
  old_files.read(id, versions.old_ref, now.unchanged, versions.before);
  versions.before.neighbours = neighbours_in(root, std::move(tree));
  if (!ends_on_disk) versions.after.neighbours = neighbours_in(root, std::move(new_tree));
  return versions;
}

}  // namespace schemacheck::workspace

#include "workspace/checkout.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "support/text.hpp"
#include "workspace/git.hpp"

namespace schemacheck::workspace {
namespace {

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

}  // namespace

std::optional<std::string> Checkout::root_above(std::string_view folder) {
  for (std::string root(folder);; root.erase(root.rfind('/'))) {
    if (exists(root + "/.git")) return root;
    if (root.find('/') == std::string::npos) return std::nullopt;
  }
}

Checkout::Checkout(std::string root, std::vector<std::string> files)
    : root_(std::move(root)), files_(std::move(files)) {
  std::call_once(listing_, [this] { std::sort(files_.begin(), files_.end()); });
}

bool Checkout::has(std::string_view path) const {
  std::call_once(listing_, [this] {
    if (exists(root_ + "/.git/.") && !exists(root_ + "/.git/index")) return;
    try {
      const std::string listing = ask_git(root_, {"ls-files", "-z"}, "git refuses");
      for (std::string_view rest = listing; !rest.empty();)
        files_.emplace_back(support::take_until(rest, '\0'));
    } catch (const std::runtime_error& error) {
      failure_ = fmt::format(
          "cannot tell which files in {} are tracked, so none that `.gitignore` matches was read: "
          "{}; make `git ls-files` work there, or leave those files out with `--exclude`",
          root_, error.what());
    }
  });
  if (path.size() <= root_.size()) return !files_.empty();
  path.remove_prefix(root_.size() + 1);
  if (std::binary_search(files_.begin(), files_.end(), path)) return true;
  const std::string folder = std::string(path) + '/';
  const auto first_below = std::lower_bound(files_.begin(), files_.end(), folder);
  return first_below != files_.end() && first_below->starts_with(folder);
}

std::string Checkout::exclude_file() const {
  if (exists(root_ + "/.git/.")) return root_ + "/.git/info/exclude";
  std::string path;
  try {
    path = run_git(root_, {"rev-parse", "--git-path", "info/exclude"}).output;
  } catch (const std::runtime_error&) {
    // Without that file more is read, not less.
  }
  if (path.ends_with('\n')) path.pop_back();
  return path.starts_with('/') ? path : root_ + '/' + path;
}

}  // namespace schemacheck::workspace

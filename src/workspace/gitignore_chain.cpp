#include "workspace/gitignore_chain.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace schemacheck::workspace {
namespace {

constexpr std::size_t max_ignore_file_bytes = 1024 * 1024;

/// Empty unless `path` is a readable regular file within the limit.
std::string read_ignore_file(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::string text;
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
      std::cmp_less_equal(status.st_size, max_ignore_file_bytes)) {
    text.resize(status.st_size);
    text.resize(std::max<ssize_t>(::read(descriptor, text.data(), text.size()), 0));
  }
  ::close(descriptor);
  return text;
}

}  // namespace

std::optional<IgnoreChain> IgnoreChain::above(const std::string& folder, const std::string& root,
                                              const std::string& exclude_file) {
  const std::vector<std::string_view> names = split_path(folder);
  IgnoreChain chain = of_repository(root, exclude_file);
  for (std::size_t depth = split_path(root).size(); depth < names.size(); ++depth) {
    chain = chain.entering(std::string(folder.data(), names[depth].data() - 1));
    if (chain.ignores(std::span(names).first(depth + 1), true)) return std::nullopt;
  }
  return chain;
}

IgnoreChain IgnoreChain::of_repository(const std::string& root, const std::string& exclude_file) {
  return IgnoreChain().with_file(root, exclude_file);
}

IgnoreChain IgnoreChain::entering(const std::string& folder) const {
  return with_file(folder, folder + "/.gitignore");
}

IgnoreChain IgnoreChain::with_file(const std::string& folder, const std::string& file) const {
  Link link{.depth = split_path(folder).size(), .outer = innermost_};
  link.rules.add(read_ignore_file(file));
  if (link.rules.empty()) return *this;
  IgnoreChain chain;
  chain.innermost_ = std::make_shared<const Link>(std::move(link));
  return chain;
}

bool IgnoreChain::ignores(std::span<const std::string_view> path, bool is_folder) const {
  for (const Link* link = innermost_.get(); link != nullptr; link = link->outer.get()) {
    const IgnoreRules::Verdict verdict = link->rules.match(path.subspan(link->depth), is_folder);
    if (verdict != IgnoreRules::Verdict::Unmatched) return verdict == IgnoreRules::Verdict::Ignored;
  }
  return false;
}

}  // namespace schemacheck::workspace

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Reading a git repository, which is never changed. Each function throws `std::runtime_error` if
/// git refuses.
namespace schemacheck::workspace {

struct TreeEntry {
  std::string object;
  bool is_link = false;
};

/// The files and links, without submodules, by their path from the repository's root.
using Tree = std::map<std::string, TreeEntry, std::less<>>;

/// The root of the work tree that holds `path`, which need not exist.
std::string repository_of(const std::string& path);

/// The id of the object that `ref` names.
std::string resolve_ref(const std::string& root, const std::string& ref);

/// The id of the commit at which the two parted.
std::string merge_base(const std::string& root, const std::string& left, const std::string& right);

Tree read_tree(const std::string& root, const std::string& id);

/// What git sees of the work tree.
struct WorkTree {
  std::vector<std::string> files;  // tracked, or untracked and not ignored; none in a submodule
  Tree unchanged;                  // the tracked files that are on disk as the index has them
  Tree sparse;                     // those that a sparse checkout may have left out
};

WorkTree read_work_tree(const std::string& root);

/// Removes the entries whose content the repository lacks.
void drop_missing(const std::string& root, Tree& tree);

struct Blob {
  enum class Kind : std::uint8_t { Found, Missing, Nothing, Outside };

  Kind kind = Kind::Missing;
  std::string object{};
  std::string bytes{};
};

/// Each name is an object's id, or `ID:path`. A link is followed, and may lead to nothing or out of
/// the repository.
std::vector<Blob> read_blobs(const std::string& root, std::span<const std::string> names);

}  // namespace schemacheck::workspace

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/gitignore.hpp"
#include "workspace/gitignore_chain.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::workspace {

struct FolderEntry {
  std::string name;
  unsigned char type = 0;  // as in `dirent`
};

struct PendingFolder {
  std::string shown;            // as the user reaches it: empty, or ending in `/`
  std::string real;             // absolute, without links and without a final `/`
  std::size_t named_depth = 0;  // of the folder on the command line that leads here
  IgnoreChain ignored{};
  std::shared_ptr<const Checkout> checkout{};
  bool keeps_only_known = false;  // to the checkout
};

struct WalkedFile {
  FoundFile file;
  std::string real;  // tells that two paths are one file
  bool is_link = false;
};

struct WalkFindings {
  std::vector<PendingFolder> folders;
  std::vector<WalkedFile> files;
  std::vector<std::string> errors;
};

/// Decides what a walk keeps of one folder. Any thread may call it.
class Walker {
 public:
  explicit Walker(const WalkOptions& options);

  /// With no ignore files and no checkout.
  static PendingFolder plain_folder(const std::string& path);

  /// Adds a file or a folder from the command line.
  void add_named(const std::string& path, WalkFindings& found) const;
  /// Adds what the folder holds on disk.
  void visit(PendingFolder folder, WalkFindings& found) const;
  /// The same, as if it held `entries`.
  void visit(const PendingFolder& folder, const std::vector<FolderEntry>& entries,
             WalkFindings& found) const;

 private:
  struct Excluded {
    std::vector<std::string> base;  // the names from the root of the file system
    IgnoreRules rules{};
  };

  [[nodiscard]] PendingFolder named_folder(const std::string& path) const;
  [[nodiscard]] bool is_excluded(std::span<const std::string_view> path, std::size_t named_depth,
                                 bool is_folder) const;

  const WalkOptions& options_;
  std::vector<Excluded> excluded_;
};

}  // namespace schemacheck::workspace

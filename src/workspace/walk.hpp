#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/checkout.hpp"
#include "workspace/language.hpp"

namespace schemacheck::workspace {

/// Patterns in `.gitignore` syntax. One with a slash starts at `base`, or at a named folder that is
/// outside it.
struct Exclusions {
  std::vector<std::string> patterns;
  std::string base = ".";
};

struct WalkOptions {
  std::vector<Exclusions> exclude;  // the first with a match decides
  unsigned jobs = 1;
  bool tracked_only = false;  // inside a git checkout
  /// If set, folders yield just its files, whatever the ignore files say.
  std::shared_ptr<const Checkout> only{};
};

struct FoundFile {
  std::string path;
  Language language = Language::List;
  /// Named on the command line, so it is read whatever it holds. An unknown ending makes it a list.
  bool is_named = false;
};

struct WalkResult {
  std::vector<FoundFile> files;     // sorted by path, each file once
  std::vector<std::string> errors;  // each names a path and the cause
};

/// Expands files and directories to the files that may hold schemas. `-` passes through.
/// In a git checkout, a tracked file is kept though it is ignored, and a repository inside it that
/// is no submodule is left out.
WalkResult walk(const std::vector<std::string>& paths, const WalkOptions& options);

/// Without `.` parts and repeated slashes. A folder's path is empty or ends in a slash.
std::string shown_path_of(std::string_view path, bool is_folder);

/// Those of `files_below` that a walk of `folder` would keep, whether or not they exist.
/// Ignore files do not apply.
std::vector<FoundFile> walk_listed(const std::string& folder,
                                   const std::vector<std::string>& files_below,
                                   const WalkOptions& options);

}  // namespace schemacheck::workspace

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workspace/input.hpp"
#include "workspace/walk.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::workspace {

/// The files of one version of a project.
struct Listing {
  std::vector<Input> inputs{};          // sorted, and named as a walk would name them
  std::vector<std::string> failures{};  // each names a path that is missing from them, and why
  /// Where files beside them come from, if not from the disk.
  Workspace::Neighbours neighbours{};
  /// The root of the project that they may be only a part of.
  std::optional<std::string> project_root{};
};

/// Expands files, folders and `-`. Standard input alone comes with its bytes, and takes its name
/// and language from `stdin_name` if that is not empty.
Listing list_files(const std::vector<std::string>& paths, const WalkOptions& options,
                   std::uint32_t max_stdin_bytes = UINT32_MAX, const std::string& stdin_name = {});

}  // namespace schemacheck::workspace
